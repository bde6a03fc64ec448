(foreach_statement right: (implicit_array_creation_expression (initializer_expression) @rows)) @loop
(foreach_statement right: (array_creation_expression (initializer_expression) @rows)) @loop
(foreach_statement right: (identifier) @looped) @loop
(variable_declarator name: (identifier) @name (implicit_array_creation_expression (initializer_expression) @rows))
(variable_declarator name: (identifier) @name (array_creation_expression (initializer_expression) @rows))
(variable_declarator name: (identifier) @name (initializer_expression) @rows)
