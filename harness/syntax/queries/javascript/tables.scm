(for_in_statement "of" right: (array) @rows) @loop
(for_in_statement "of" right: (identifier) @looped) @loop
(variable_declarator name: (identifier) @name value: (array) @rows)
