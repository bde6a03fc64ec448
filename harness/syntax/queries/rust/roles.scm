[(expression_statement) (call_expression) (macro_invocation) (assignment_expression)
 (compound_assignment_expr)] @statement.expression
(let_declaration) @statement.declaration
(if_expression) @statement.if
(match_expression) @statement.switch
[(for_expression) (while_expression) (loop_expression)] @statement.loop
(return_expression) @statement.return
[(break_expression) (continue_expression)] @statement.jump
[(call_expression) (macro_invocation) (assignment_expression) (compound_assignment_expr)
 (if_expression) (match_expression) (for_expression) (while_expression) (loop_expression)
 (return_expression) (break_expression) (continue_expression)] @only-in-block
(block) @body
(block) @block
(let_declaration pattern: (_) @defined)

(mod_item) @class
(function_item) @test.function

(identifier) @variable
[(block) (for_expression) (closure_expression) (if_expression)] @scope
(let_declaration pattern: (_) @bound)
(for_expression pattern: (_) @bound)
(closure_expression parameters: (_) @bound)
(parameter pattern: (_) @bound)
(let_condition pattern: (_) @bound)
(assignment_expression left: (_) @assigned)
(compound_assignment_expr left: (_) @assigned)
[(tuple_pattern) (parameters) (mut_pattern) (closure_parameters)] @pattern
(macro_invocation macro: (_) @label)

(binary_expression) @operation
(integer_literal) @number
