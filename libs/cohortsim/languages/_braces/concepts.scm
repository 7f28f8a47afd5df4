; What C, C++ and Java share, in the words of C's grammar.
(translation_unit) @punctuation
(assignment_expression) @variables
(declaration) @declarations
(return_statement) @return-values @early-exit
(binary_expression operator: ["+" "-" "*"]) @arithmetic
(binary_expression operator: ["<" ">" "<=" ">=" "==" "!="]) @comparison
[(binary_expression operator: ["&&" "||"]) (unary_expression operator: "!")] @boolean-logic
(cast_expression) @type-conversion
(char_literal) @characters
[(binary_expression operator: ["/" "%"]) (assignment_expression operator: ["/=" "%="])] @division-and-remainder

[(if_statement) (conditional_expression)] @conditionals
[(for_statement) (while_statement) (do_statement)] @loops @nested-loops
(for_statement) @for-loops
[(while_statement) (do_statement)] @while-loops
(for_statement initializer: (_) @loop-bounds)
(for_statement condition: (_) @loop-bounds)
(while_statement condition: (_) @loop-bounds)
(break_statement) @early-exit
(subscript_expression) @indexing

(assignment_expression operator: ["+=" "*="]) @accumulation
((assignment_expression left: (_) @_a right: (binary_expression left: (_) @_b operator: ["+" "*"])) @accumulation
 (#eq? @_a @_b))
(if_statement consequence: [(expression_statement (update_expression) @counting)
                            (compound_statement (expression_statement (update_expression) @counting))])
(assignment_expression left: (subscript_expression)) @building-a-sequence
(if_statement consequence: [(return_statement) (break_statement)
                            (compound_statement [(return_statement) (break_statement)])]) @searching
((expression_statement (assignment_expression left: (identifier) operator: "=" right: (_) @_value)) @flags-and-state
 (#match? @_value "^([01]|true|false|[A-Z_]{2,})$"))
((if_statement condition: (_ (binary_expression operator: ["<" ">" "<=" ">="] right: (identifier) @_a))
               consequence: [(expression_statement (assignment_expression left: (identifier) @_b))
                             (compound_statement (expression_statement (assignment_expression left: (identifier) @_b)))])
 @minimum-and-maximum (#eq? @_a @_b))
((binary_expression left: (binary_expression operator: "%") right: (number_literal) @_n) @divisibility (#eq? @_n "0"))
((binary_expression operator: ["/" "%"] right: (number_literal) @_n) @digit-manipulation (#eq? @_n "10"))
