; A macro that stands for a function's head, as GoogleTest's TEST(Suite, Name) does.
((function_definition !type
   declarator: (function_declarator declarator: (identifier) @macro parameters: (_) @name @last)) @function
 (#match? @macro "^[A-Z_]*TEST[A-Z_]*$"))
(class_specifier name: (_) @name body: (_) @body) @class
(alias_declaration name: (_) @name) @class
(concept_definition name: (_) @name @last) @class
(namespace_definition name: (_) @name) @namespace
(friend_declaration (declaration)) @opaque
(template_parameter_list) @attribute
