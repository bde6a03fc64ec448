; What the grammars of JavaScript and TypeScript share.

(expression_statement) @statement.expression
[(lexical_declaration) (variable_declaration) (class_declaration)
 (function_declaration) (generator_function_declaration)] @statement.declaration
(if_statement) @statement.if
(switch_statement) @statement.switch
[(for_statement) (for_in_statement) (while_statement) (do_statement)] @statement.loop
(try_statement) @statement.try
(return_statement) @statement.return
(throw_statement) @statement.throw
[(break_statement) (continue_statement)] @statement.jump
[(labeled_statement) (with_statement)] @statement.other
[(lexical_declaration) (variable_declaration)] @only-in-block
(statement_block) @body
[(statement_block) (switch_case) (switch_default)] @block
(labeled_statement) @wrapper
(catch_clause) @handler
(variable_declarator name: (_) @defined)
(function_declaration name: (_) @defined)
(class_declaration name: (_) @defined)

(class_declaration) @class
(function_declaration) @test.function
[(arrow_function) (function_expression)] @test.callback

[(identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)
 (property_identifier)] @variable
[(statement_block) (class_body) (for_statement) (for_in_statement) (catch_clause) (arrow_function)
 (function_expression) (function_declaration)] @scope
(variable_declarator name: (_) @bound)
(class_declaration name: (_) @bound)
(function_declaration name: (_) @bound)
(for_in_statement left: (_) @bound)
(arrow_function parameter: (_) @bound)
(catch_clause parameter: (_) @bound)
(formal_parameters (_) @bound)
(pair_pattern value: (_) @bound)
(assignment_pattern left: (_) @bound)
(assignment_expression left: (_) @assigned)
(augmented_assignment_expression left: (_) @assigned)
(update_expression argument: (_) @assigned)
[(array_pattern) (object_pattern) (rest_pattern)] @pattern
(member_expression) @member

(binary_expression) @operation
(number) @number
