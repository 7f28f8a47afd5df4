; The names that a program binds, by role.
(field_declaration (modifiers "final") (variable_declarator name: (identifier) @constant))
(method_declaration name: (identifier) @function @field)
(formal_parameter name: (identifier) @parameter)
(_ type: (array_type) (variable_declarator name: (identifier) @array))
(_ type: (integral_type "char") (variable_declarator name: (identifier) @character))
(enhanced_for_statement name: (identifier) @item)
((variable_declarator name: (identifier) @input value: (method_invocation name: (_) @_f)) (#match? @_f "^(next|readLine|parse)"))
[(catch_formal_parameter name: (identifier) @variable)
 (resource name: (identifier) @variable)
 (lambda_expression parameters: (identifier) @variable)
 (inferred_parameters (identifier) @variable)]

; A field or method keeps its name if anything reaches that name through a dot.
(field_declaration (variable_declarator name: (identifier) @field))
(program (local_variable_declaration (variable_declarator name: (identifier) @field)))
(field_access field: (identifier) @member)
(method_invocation object: (_) name: (identifier) @member)
(method_reference "::" (identifier) @member)
(scoped_identifier (identifier) @member)
(element_value_pair key: (identifier) @member)
(method_invocation !object name: (identifier) @callee)

; Types keep their names, as does whatever may override a method or be printed by name.
[(type_identifier) @fixed
 (class_declaration name: (_) @fixed)
 (enum_constant name: (_) @fixed)
 (record_declaration parameters: (_ (formal_parameter name: (_) @fixed)))
 (import_declaration "static" (scoped_identifier name: (_) @fixed))]
(class_declaration [(superclass) (super_interfaces)] body: (_ (method_declaration name: (_) @fixed)))
[(object_creation_expression (class_body (method_declaration name: (_) @fixed)))
 (record_declaration body: (_ (method_declaration name: (_) @fixed)))
 (interface_body (method_declaration name: (_) @fixed))
 (enum_body_declarations (method_declaration name: (_) @fixed))]
((method_declaration name: (_) @fixed) (#any-of? @fixed "toString" "equals" "hashCode" "clone" "finalize"))

; Layout leaves these alone.
[(string_literal) (character_literal) (line_comment) (block_comment)] @opaque
