(struct_item name: (_) @name body: (field_declaration_list)? @body) @class
(enum_item name: (_) @name body: (_) @body) @class
(union_item name: (_) @name body: (_) @body) @class
(trait_item name: (_) @name body: (_) @body) @class
(type_item name: (_) @name) @class
(function_item name: (_) @name body: (_) @body) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name @last) @function
(const_item name: (_) @name type: (_) @type) @variable
(static_item name: (_) @name type: (_) @type) @variable
(impl_item type: (reference_type type: (_) @name)) @scope
((impl_item type: (_) @name) @scope (#not-match? @name "^&"))
((mod_item name: (_) @name @test body: (_)) @scope (#match? @name "^tests?$"))
(mod_item name: (_) @name body: (_)) @scope
(mod_item name: (_) @import.mod !body)
; The file of a module with a `path` is not the one that its name suggests.
((attribute_item (attribute . (identifier) @_key)) @moved (#eq? @_key "path"))
(use_declaration argument: (_) @import.use)
[(line_comment) (block_comment)] @comment
(attribute_item) @attribute
