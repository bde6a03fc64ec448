[(expression_statement) (assignment_statement) (inc_statement) (dec_statement) (send_statement)
 (go_statement) (defer_statement)] @statement.expression
[(short_var_declaration) (var_declaration) (const_declaration) (type_declaration)]
 @statement.declaration
(if_statement) @statement.if
[(expression_switch_statement) (type_switch_statement) (select_statement)] @statement.switch
(for_statement) @statement.loop
(return_statement) @statement.return
[(break_statement) (continue_statement) (goto_statement) (fallthrough_statement)] @statement.jump
(labeled_statement) @statement.other
[(expression_statement) (assignment_statement) (inc_statement) (dec_statement) (send_statement)
 (short_var_declaration)] @only-in-block
(block) @body
(statement_list) @block
(labeled_statement) @wrapper
(var_spec name: (_) @defined)
(const_spec name: (_) @defined)

[(method_declaration) (function_declaration)] @test.function
(func_literal) @test.callback

(identifier) @variable
[(block) (for_statement) (function_declaration) (func_literal) (method_declaration) (if_statement)]
 @scope
(function_declaration name: (_) @bound)
(short_var_declaration left: (_) @bound)
(range_clause left: (_) @bound)
(var_spec name: (_) @bound)
(const_spec name: (_) @bound)
(parameter_declaration name: (_) @bound)
(assignment_statement left: (_) @assigned)
(inc_statement (_) @assigned)
(dec_statement (_) @assigned)
(expression_list) @pattern
(method_declaration name: (_) @label)
(keyed_element key: (_) @label)
(labeled_statement (_) @label)
(break_statement (_) @label)
(continue_statement (_) @label)

(binary_expression) @operation
(int_literal) @number
