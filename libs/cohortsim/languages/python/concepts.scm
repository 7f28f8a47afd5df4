(module) @punctuation
[(assignment) (augmented_assignment)] @variables
[(import_statement) (import_from_statement)] @libraries
(return_statement) @return-values @early-exit
(binary_operator operator: ["+" "-" "*" "**"]) @arithmetic
(comparison_operator) @comparison
((call function: (_) @_f) @reading-input (#match? @_f "^(input|sys\\.stdin\\.\\w+)$"))
((call function: (_) @_f) @printing-output (#eq? @_f "print"))
[(boolean_operator) (not_operator)] @boolean-logic
((call function: (_) @_f) @type-conversion (#any-of? @_f "int" "float" "str" "list"))
[(float) (binary_operator operator: "/")] @real-numbers
((call function: (_) @_f) @characters (#match? @_f "^(ord|chr)$|\\.is(alpha|digit|upper|lower)$"))
(binary_operator operator: ["//" "%"]) @division-and-remainder

(function_definition name: (identifier) @_defined) @functions
(call function: (identifier) @_called)
[(if_statement) (conditional_expression)] @conditionals
[(for_statement) (while_statement)] @loops @nested-loops
(for_statement) @for-loops
(while_statement) @while-loops
(while_statement condition: (_) @loop-bounds)
(for_statement right: (call function: (identifier) @_f) @loop-bounds (#eq? @_f "range"))
[(elif_clause) (else_clause body: (block (if_statement)))] @case-analysis
(break_statement) @early-exit
(list) @lists-and-arrays
[(assignment right: (string)) (comparison_operator (string)) (binary_operator (string))] @strings
((call function: (_) @_f) @strings (#match? @_f "\\.(split|join|strip|lower|upper|replace|find)$"))
(subscript) @indexing
(slice) @slicing
[(list_comprehension) (generator_expression) (dictionary_comprehension) (set_comprehension)] @comprehensions
[(dictionary) (dictionary_comprehension) (set) (set_comprehension)] @dictionaries
(class_definition) @records
[(try_statement) (raise_statement)] @exceptions

((augmented_assignment right: (_) @_step) @accumulation (#not-eq? @_step "1"))
((assignment left: (_) @_a right: (binary_operator left: (_) @_b operator: ["+" "*"] right: (_) @_step)) @accumulation
 (#eq? @_a @_b) (#not-eq? @_step "1"))
(if_statement consequence: (block (expression_statement (_) @counting)) (#match? @counting "\\+=? ?1$"))
((call function: (_) @_f) @building-a-sequence (#match? @_f "\\.(append|extend|insert)$"))
(if_statement consequence: (block [(return_statement) (break_statement)])) @searching
(assignment right: [(true) (false)]) @flags-and-state
((if_statement condition: (comparison_operator ["<" ">" "<=" ">="] . (identifier) @_a)
               consequence: (block (expression_statement (assignment left: (identifier) @_b)))) @minimum-and-maximum
 (#eq? @_a @_b))
((call function: (_) @_f) @minimum-and-maximum (#any-of? @_f "min" "max"))
((comparison_operator (binary_operator operator: "%") . _ . (integer) @_n) @divisibility (#eq? @_n "0"))
((binary_operator operator: ["//" "%"] right: (integer) @_n) @digit-manipulation (#eq? @_n "10"))
((slice) @symmetry (#match? @symmetry "^:: ?-1$"))
((call function: (_) @_f) @sorting (#match? @_f "^sorted$|\\.sort$"))
