(class_declaration name: (_) @name body: (_)? @body) @class
(struct_declaration name: (_) @name body: (_)? @body) @class
(interface_declaration name: (_) @name body: (_)? @body) @class
(record_declaration name: (_) @name body: (_)? @body) @class
(enum_declaration name: (_) @name body: (_)? @body) @class
(delegate_declaration type: (_) @type name: (_) @name) @class
(method_declaration returns: (_) @type name: (_) @name body: (_)? @body) @function
(local_function_statement type: (_) @type name: (_) @name body: (_)? @body) @function
(constructor_declaration name: (_) @name parameters: (_) @last) @function
(operator_declaration type: (_) @type "operator" @name body: (_)? @body) @function
(conversion_operator_declaration "operator" @name body: (_)? @body) @function
(indexer_declaration type: (_) @type "this" @name parameters: (_) @last) @function
(property_declaration type: (_) @type name: (_) @name) @variable
(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @variable
(event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @variable
(namespace_declaration name: (_) @name) @namespace
(file_scoped_namespace_declaration name: (_) @name) @package
[(comment) (documentation_comment)] @comment
