(field_declaration) @declarations
(import_declaration) @libraries
((method_invocation name: (_) @_f) @reading-input (#match? @_f "^(next(Int|Long|Double|Line)?|readLine)$"))
((method_invocation name: (_) @_f) @printing-output (#any-of? @_f "print" "println" "printf"))
(field_declaration (modifiers "final")) @constants
((method_invocation name: (_) @_f) @type-conversion (#match? @_f "^(parse[A-Z]|valueOf$|toString$)"))
(floating_point_type) @real-numbers

((method_declaration name: (_) @_defined) @functions (#not-eq? @_defined "main"))
(method_invocation !object name: (_) @_called)
(enhanced_for_statement) @loops @nested-loops @for-loops
[(if_statement alternative: (if_statement) @case-analysis) (switch_expression) @case-analysis]
[(array_creation_expression) (array_initializer)] @lists-and-arrays
; main's String[] says nothing about what a program does.
((array_type) @lists-and-arrays (#not-eq? @lists-and-arrays "String[]"))
((type_identifier) @lists-and-arrays (#match? @lists-and-arrays "List$"))
((_ type: (type_identifier) @strings [(variable_declarator) (block)]) (#match? @strings "^String(Builder)?$"))
((method_invocation name: (_) @_f) @strings (#any-of? @_f "charAt" "substring" "toCharArray" "split" "length"))
((method_invocation name: (_) @_f) @indexing (#any-of? @_f "charAt" "get"))
((method_invocation name: (_) @_f) @slicing (#any-of? @_f "substring" "subList" "copyOfRange"))
((type_identifier) @dictionaries (#match? @dictionaries "(Map|Set)$"))
[(constructor_declaration) (record_declaration)] @records
[(try_statement) (throw_statement)] @exceptions

((method_invocation name: (_) @_f) @building-a-sequence (#any-of? @_f "add" "append"))
((method_invocation name: (_) @_f) @minimum-and-maximum (#any-of? @_f "min" "max"))
((while_statement condition: (_) @stream-processing) (#match? @stream-processing "hasNext|readLine"))
((method_invocation name: (_) @_f) @symmetry (#eq? @_f "reverse"))
((method_invocation name: (_) @_f) @sorting (#eq? @_f "sort"))
