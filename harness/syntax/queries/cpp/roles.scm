; These add to those of c/.

(for_range_loop) @statement.loop
(try_statement) @statement.try
(co_return_statement) @statement.return
(throw_statement) @statement.throw
(co_yield_statement) @statement.jump
(init_statement) @wrapper
(catch_clause) @handler
[(for_range_loop) (catch_clause) (lambda_expression)] @scope
(for_range_loop declarator: (_) @bound)
[(reference_declarator) (structured_binding_declarator)] @pattern
