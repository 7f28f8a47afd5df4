; What C, C++ and Java share, in the words of C's grammar.
(for_statement initializer: [(assignment_expression left: (identifier) @counter)
                             (declaration (init_declarator declarator: (identifier) @counter))])
(assignment_expression left: (identifier) @total operator: ["+=" "*="])
(assignment_expression left: (identifier) @total right: (binary_expression left: (identifier) @_same) (#eq? @total @_same))
(update_expression argument: (identifier) @count)
(init_declarator declarator: (identifier) @variable)
