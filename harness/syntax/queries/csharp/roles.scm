(expression_statement) @statement.expression
[(local_declaration_statement) (local_function_statement)] @statement.declaration
(if_statement) @statement.if
(switch_statement) @statement.switch
[(for_statement) (foreach_statement) (while_statement) (do_statement)] @statement.loop
(try_statement) @statement.try
(return_statement) @statement.return
(throw_statement) @statement.throw
[(break_statement) (continue_statement) (goto_statement) (yield_statement)] @statement.jump
[(using_statement) (lock_statement) (checked_statement) (unsafe_statement) (fixed_statement)]
 @statement.other
(block) @body
[(block) (switch_section) (preproc_if) (preproc_else) (preproc_elif)] @block
(catch_clause) @handler
(variable_declarator name: (_) @defined)
(local_function_statement name: (_) @defined)

[(class_declaration) (record_declaration) (interface_declaration) (enum_declaration)
 (struct_declaration)] @class
[(argument_list) (base_list)] @bases
(method_declaration) @test.function

[(identifier) (implicit_parameter)] @variable
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (lambda_expression)
 (method_declaration) (local_function_statement) (anonymous_method_expression) (query_expression)]
 @scope
(variable_declarator name: (_) @bound)
(variable_declarator (_) @bound)
(lambda_expression parameters: (_) @bound)
(class_declaration name: (_) @bound)
(record_declaration name: (_) @bound)
(foreach_statement left: (_) @bound)
(parameter name: (_) @bound)
(catch_declaration name: (_) @bound)
(declaration_expression name: (_) @bound)
(declaration_pattern name: (_) @bound)
(local_function_statement name: (_) @bound)
(from_clause name: (_) @bound)
(assignment_expression left: (_) @assigned)
(postfix_unary_expression (_) @assigned)
[(tuple_pattern) (list_pattern)] @pattern
(argument name: (_) @label)
(method_declaration name: (_) @label)
(labeled_statement (_) @label)
(member_access_expression) @member

(binary_expression) @operation
