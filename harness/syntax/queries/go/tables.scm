(for_statement (range_clause left: (expression_list . (identifier) @key) right: (composite_literal body: (literal_value) @rows))) @loop
(for_statement (range_clause left: (expression_list . (identifier) @key) right: (identifier) @looped)) @loop
(short_var_declaration left: (expression_list . (identifier) @name .) right: (expression_list . (composite_literal body: (literal_value) @rows) .))
(var_spec name: (identifier) @name value: (expression_list . (composite_literal body: (literal_value) @rows) .))
