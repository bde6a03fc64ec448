(for_statement right: [(list) (set)] @rows) @loop
(for_statement right: [(tuple) (expression_list)] @rows @tuple) @loop
(for_statement right: (identifier) @looped) @loop
((for_statement right: (call function: (attribute object: (identifier) @looped attribute: (identifier) @_method))) @loop
  (#eq? @_method "items"))
(assignment left: (identifier) @name right: [(list) (set) (dictionary)] @rows)
(assignment left: (identifier) @name right: (tuple) @rows @tuple)
((decorator (call function: (attribute attribute: (identifier) @_mark) arguments: (argument_list . (_) . (list) @rows)))
  (#eq? @_mark "parametrize"))
((decorator (call function: (attribute attribute: (identifier) @_mark) arguments: (argument_list . (_) . (tuple) @rows @tuple)))
  (#eq? @_mark "parametrize"))
