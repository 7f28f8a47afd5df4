; The names that a program binds, by role. @fixed names are never changed; a @member is not a use.
(function_definition name: (identifier) @function)
(parameters [(identifier) @parameter
             (default_parameter name: (identifier) @parameter)
             (typed_parameter . (identifier) @parameter)
             (typed_default_parameter name: (identifier) @parameter)])
(lambda_parameters (identifier) @item)
(for_statement left: (identifier) @counter right: (call function: (identifier) @_f) (#eq? @_f "range"))
(while_statement condition: (comparison_operator . (identifier) @counter . ["<" "<="]))
(for_statement left: (identifier) @item)
(for_in_clause left: (identifier) @item)
(assignment left: (identifier) @input right: (_) @_value (#match? @_value "\\binput\\("))
(return_statement (identifier) @result)
(assignment left: (identifier) @array right: (list))
(augmented_assignment left: (identifier) @total)
(assignment left: (identifier) @total right: (binary_operator left: (identifier) @_same) (#eq? @total @_same))
(assignment left: (identifier) @variable)
(pattern_list (identifier) @variable)
(tuple_pattern (identifier) @variable)
(named_expression name: (identifier) @variable)
(as_pattern_target (identifier) @variable)

(keyword_argument name: (identifier) @fixed)
(dotted_name (identifier) @fixed)
(class_definition body: (block [(function_definition name: (identifier) @fixed)
                                (expression_statement (assignment left: (identifier) @fixed))]))
((identifier) @fixed (#match? @fixed "^(_|self|__.*__)$"))
(attribute attribute: (identifier) @member)

; Layout leaves these alone.
[(string) (comment)] @opaque
