; These add to those of ecmascript/.

[(interface_declaration) (enum_declaration)] @class
(required_parameter pattern: (_) @bound)
(optional_parameter pattern: (_) @bound)
