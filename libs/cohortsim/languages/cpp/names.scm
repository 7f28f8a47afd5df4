(function_definition declarator: (reference_declarator (function_declarator declarator: (identifier) @function)))
(parameter_declaration declarator: (reference_declarator (identifier) @parameter))
(optional_parameter_declaration declarator: (identifier) @parameter)
(declaration type: (_) @_type
             declarator: [(identifier) @array (_ declarator: (identifier) @array)] (#match? @_type "^(std::)?vector<"))
(for_range_loop declarator: [(identifier) @item (reference_declarator (identifier) @item)])
((binary_expression left: (_) @_stream operator: ">>" right: (identifier) @input) (#match? @_stream "^(std::)?cin"))
(reference_declarator (identifier) @variable)
(structured_binding_declarator (identifier) @variable)

; The grammar reads `string s(n)` as a function, and the n there and in `array<int, n>` as a type.
(compound_statement (declaration declarator: (function_declarator declarator: (identifier) @variable)))
(type_identifier) @misread

; These may mean something else elsewhere in the program, so they keep their names.
[(field_declaration declarator: (field_identifier) @fixed)
 (_ declarator: (field_identifier) @fixed)
 (reference_declarator (field_identifier) @fixed)
 (qualified_identifier name: (identifier) @fixed)
 (namespace_identifier) @fixed
 (using_declaration (identifier) @fixed)
 (template_type name: (_) @fixed)
 (template_function name: (_) @fixed)
 (declaration type: (type_identifier) @fixed)
 (struct_specifier name: (_) @fixed)
 (class_specifier name: (_) @fixed)]
(field_declaration_list (_ declarator: (function_declarator declarator: (identifier) @fixed)))
(call_expression function: (identifier) @callee)

[(raw_string_literal) (user_defined_literal) (operator_name)] @opaque
