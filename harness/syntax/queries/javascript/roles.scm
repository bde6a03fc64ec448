; These add to those of ecmascript/.

(using_declaration) @statement.declaration
(using_declaration) @only-in-block
