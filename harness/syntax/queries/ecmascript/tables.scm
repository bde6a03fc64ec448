(for_in_statement "of" right: (array) @rows) @loop
(for_in_statement "of" right: (identifier) @looped) @loop
(variable_declarator name: (identifier) @name value: (array) @rows)
(call_expression
  function: (call_expression
    function: (member_expression property: (property_identifier) @_each)
    arguments: (arguments . (array) @rows))
  (#any-of? @_each "each" "for"))
