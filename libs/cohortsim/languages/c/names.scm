; The names that a program binds, by role.
(preproc_def name: (identifier) @constant)
(preproc_function_def name: (identifier) @constant)
(enumerator name: (identifier) @constant)
(function_definition declarator: [(function_declarator declarator: (identifier) @function)
                                  (pointer_declarator (function_declarator declarator: (identifier) @function))])
(parameter_declaration declarator: [(identifier) @parameter (_ declarator: (identifier) @parameter)])
(array_declarator declarator: (identifier) @array)
([(assignment_expression left: (identifier) @character right: (call_expression function: (_) @_f))
  (init_declarator declarator: (identifier) @character value: (call_expression function: (_) @_f))]
 (#eq? @_f "getchar"))
(argument_list (pointer_expression operator: "&" argument: (identifier) @input))
(declaration declarator: (identifier) @variable)
(pointer_declarator declarator: (identifier) @variable)

; Layout leaves these alone.
[(string_literal) (char_literal) (comment) (system_lib_string) (preproc_arg)] @opaque
