(for_expression value: (array_expression !length) @rows) @loop
(for_expression value: (identifier) @looped) @loop
(for_expression value: (reference_expression value: (identifier) @looped)) @loop
(let_declaration pattern: (identifier) @name value: (array_expression !length) @rows)
