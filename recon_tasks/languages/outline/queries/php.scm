(class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(trait_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(function_definition name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name body: (_)? @body) @function
(const_declaration (const_element . (name) @name)) @variable
(property_declaration type: (_)? @type (property_element name: (_ (name) @name))) @variable
[(anonymous_class) (anonymous_function)] @opaque
(namespace_definition name: (_) @name body: (_)) @namespace
(namespace_definition name: (_) @name !body) @package
(namespace_use_declaration) @import.named
(require_expression (_) @import.script)
(require_once_expression (_) @import.script)
(include_expression (_) @import.script)
(include_once_expression (_) @import.script)
(comment) @comment
