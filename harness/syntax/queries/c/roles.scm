(expression_statement) @statement.expression
(declaration) @statement.declaration
(if_statement) @statement.if
(switch_statement) @statement.switch
[(for_statement) (while_statement) (do_statement)] @statement.loop
(return_statement) @statement.return
[(break_statement) (continue_statement) (goto_statement)] @statement.jump
(declaration) @only-in-block
(compound_statement) @body
[(compound_statement) (case_statement) (preproc_if) (preproc_ifdef) (preproc_else) (preproc_elif)]
 @block
(declaration declarator: (_) @defined)
(init_declarator declarator: (_) @defined)
(pointer_declarator declarator: (_) @defined)
(array_declarator declarator: (_) @defined)

(compound_statement) @test.block

(identifier) @variable
[(compound_statement) (for_statement)] @scope
(declaration declarator: (_) @bound)
(init_declarator declarator: (_) @bound)
(pointer_declarator declarator: (_) @bound)
(array_declarator declarator: (_) @bound)
(parameter_declaration declarator: (_) @bound)
(assignment_expression left: (_) @assigned)
(update_expression argument: (_) @assigned)
(labeled_statement (_) @label)

(binary_expression) @operation
(number_literal) @number
