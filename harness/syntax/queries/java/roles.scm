(expression_statement) @statement.expression
[(local_variable_declaration) (class_declaration) (record_declaration)] @statement.declaration
(if_statement) @statement.if
(switch_expression) @statement.switch
[(for_statement) (enhanced_for_statement) (while_statement) (do_statement)] @statement.loop
[(try_statement) (try_with_resources_statement)] @statement.try
(return_statement) @statement.return
(throw_statement) @statement.throw
[(break_statement) (continue_statement) (yield_statement)] @statement.jump
(assert_statement) @statement.assertion
[(synchronized_statement) (labeled_statement)] @statement.other
[(local_variable_declaration) (class_declaration) (record_declaration) (switch_expression)]
 @only-in-block
[(block) (constructor_body)] @body
[(block) (constructor_body) (switch_block_statement_group)] @block
[(labeled_statement) (switch_rule)] @wrapper
(catch_clause) @handler
(variable_declarator name: (_) @defined)
(class_declaration name: (_) @defined)
(record_declaration name: (_) @defined)

[(class_declaration) (record_declaration) (interface_declaration) (enum_declaration)] @class
[(argument_list) (superclass) (super_interfaces) (extends_interfaces)] @bases
(method_declaration) @test.function

(identifier) @variable
[(block) (class_body) (for_statement) (enhanced_for_statement) (catch_clause)
 (try_with_resources_statement) (lambda_expression) (method_declaration)] @scope
(variable_declarator name: (_) @bound)
(enhanced_for_statement name: (_) @bound)
(resource name: (_) @bound)
(catch_formal_parameter name: (_) @bound)
(formal_parameter name: (_) @bound)
(lambda_expression parameters: (_) @bound)
(instanceof_expression name: (_) @bound)
(class_declaration name: (_) @bound)
(record_declaration name: (_) @bound)
(formal_parameters (_) @bound)
(assignment_expression left: (_) @assigned)
(update_expression (_) @assigned)
(inferred_parameters) @pattern
(method_invocation name: (_) @label)
(method_declaration name: (_) @label)
(labeled_statement (_) @label)
(break_statement (_) @label)
(continue_statement (_) @label)
(field_access) @member

(binary_expression) @operation
(decimal_integer_literal) @number
