(enhanced_for_statement value: (array_creation_expression (array_initializer) @rows)) @loop
((enhanced_for_statement value: (method_invocation name: (identifier) @_factory arguments: (argument_list) @rows)) @loop
  (#any-of? @_factory "of" "asList"))
(enhanced_for_statement value: (identifier) @looped) @loop
(variable_declarator name: (identifier) @name value: (array_initializer) @rows)
(variable_declarator name: (identifier) @name value: (array_creation_expression (array_initializer) @rows))
((variable_declarator name: (identifier) @name value: (method_invocation name: (identifier) @_factory arguments: (argument_list) @rows))
  (#any-of? @_factory "of" "asList"))
((annotation name: (identifier) @_source arguments: (annotation_argument_list (element_value_array_initializer) @rows))
  (#eq? @_source "CsvSource"))
((annotation name: (identifier) @_source arguments: (annotation_argument_list (element_value_pair key: (identifier) @_key value: (element_value_array_initializer) @rows)))
  (#any-of? @_source "CsvSource" "ValueSource")
  (#not-eq? @_key "nullValues"))
