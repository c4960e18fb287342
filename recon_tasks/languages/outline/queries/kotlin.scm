(class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) @class
(object_declaration name: (_) @name (class_body)? @body) @class
(type_alias type: (_) @name) @class
(function_declaration name: (_) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name (function_value_parameters) @last) @function
(property_declaration (variable_declaration (identifier) @name (_)? @type)) @variable
[(anonymous_initializer) (lambda_literal) (object_literal) (enum_entry)] @opaque
(package_header (qualified_identifier) @name) @package
(source_file (import) @import.named)
[(line_comment) (block_comment)] @comment
