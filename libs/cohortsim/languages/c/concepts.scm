(preproc_include) @libraries
((call_expression function: (_) @_f) @reading-input (#any-of? @_f "scanf" "getchar" "fgets" "gets" "getc" "fgetc"))
((call_expression function: (_) @_f) @printing-output (#any-of? @_f "printf" "putchar" "puts" "fputs"))
(preproc_def) @constants
((primitive_type) @real-numbers (#any-of? @real-numbers "float" "double"))
((function_definition declarator: (function_declarator declarator: (_) @_defined)) @functions (#not-eq? @_defined "main"))
(call_expression function: (identifier) @_called)
[(else_clause (if_statement)) (switch_statement)] @case-analysis
(array_declarator) @lists-and-arrays
((_ type: (primitive_type) @_type declarator: (array_declarator)) @strings (#eq? @_type "char"))
((call_expression function: (_) @_f) @strings (#match? @_f "^str(len|cpy|cmp|cat)$"))
[(pointer_declarator) (pointer_expression operator: "*")] @pointers
(struct_specifier) @records
((identifier) @stream-processing (#eq? @stream-processing "EOF"))
((call_expression function: (_) @_f) @sorting (#eq? @_f "qsort"))
