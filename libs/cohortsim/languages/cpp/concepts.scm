((binary_expression left: (_) @_stream operator: ">>") @reading-input (#match? @_stream "^(std::)?cin"))
((binary_expression left: (_) @_stream operator: "<<") @printing-output (#match? @_stream "^(std::)?cout"))
((while_statement condition: (_) @stream-processing) (#match? @stream-processing "cin"))
((type_qualifier) @constants (#any-of? @constants "const" "constexpr"))
((call_expression function: (_) @_f) @type-conversion (#match? @_f "^(std::)?(static_cast<|sto[idl]|to_string)"))

(for_range_loop) @loops @nested-loops @for-loops
(lambda_expression) @functions
((type_identifier) @strings (#eq? @strings "string"))
((type_identifier) @lists-and-arrays (#any-of? @lists-and-arrays "vector" "array" "deque" "list"))
((type_identifier) @dictionaries (#match? @dictionaries "^(unordered_|multi)?(map|set)$"))
((call_expression function: (field_expression field: (_) @_f)) @indexing (#eq? @_f "at"))
((call_expression function: (field_expression field: (_) @_f)) @slicing (#eq? @_f "substr"))
(new_expression) @pointers
(class_specifier) @records
[(try_statement) (throw_statement)] @exceptions

((call_expression function: (field_expression field: (_) @_f)) @building-a-sequence (#match? @_f "^(push|emplace)_back$"))
((call_expression function: (_) @_f) @minimum-and-maximum (#match? @_f "^(std::)?(min|max)(_element)?$"))
((call_expression function: (_) @_f) @symmetry (#match? @_f "^(std::)?reverse$"))
((call_expression function: (_) @_f) @sorting (#match? @_f "^(std::)?(stable_)?sort$"))
