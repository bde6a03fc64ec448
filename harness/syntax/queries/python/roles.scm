[(expression_statement) (delete_statement)] @statement.expression
[(function_definition) (class_definition) (decorated_definition) (import_statement)
 (import_from_statement) (global_statement) (nonlocal_statement)] @statement.declaration
(if_statement) @statement.if
(match_statement) @statement.switch
[(for_statement) (while_statement)] @statement.loop
(try_statement) @statement.try
(return_statement) @statement.return
(raise_statement) @statement.throw
[(break_statement) (continue_statement)] @statement.jump
(assert_statement) @statement.assertion
(with_statement) @statement.other
(block) @body
(block) @block
(decorated_definition) @wrapper
(except_clause) @handler
(assignment left: (_) @defined)
(function_definition name: (_) @defined)
(class_definition name: (_) @defined)

(class_definition) @class
(argument_list) @bases
(function_definition) @test.function

(identifier) @variable
[(function_definition) (class_definition) (lambda) (list_comprehension) (set_comprehension)
 (dictionary_comprehension) (generator_expression)] @scope
(assignment left: (_) @bound)
(for_statement left: (_) @bound)
(for_in_clause left: (_) @bound)
(as_pattern alias: (_) @bound)
(named_expression name: (_) @bound)
(function_definition name: (_) @bound)
(class_definition name: (_) @bound)
(function_definition parameters: (_) @bound)
(lambda parameters: (_) @bound)
(import_statement name: (_) @bound)
(import_from_statement name: (_) @bound)
(aliased_import alias: (_) @bound)
(default_parameter name: (_) @bound)
(typed_default_parameter name: (_) @bound)
(augmented_assignment left: (_) @assigned)
[(pattern_list) (tuple_pattern) (list_pattern) (list_splat_pattern) (dictionary_splat_pattern)
 (parameters) (lambda_parameters) (typed_parameter) (dotted_name) (tuple) (expression_list)
 (as_pattern_target)]
 @pattern
(keyword_argument name: (_) @label)
(import_from_statement module_name: (_) @label)
(aliased_import name: (_) @label)
(attribute) @member

[(binary_operator) (boolean_operator) (comparison_operator)] @operation
(integer) @number
(yield) @acts-unreached
