; C. C++ reads this file after its own.
(function_definition type: (_)? @type declarator: (_) @declarator @last) @function
(declaration type: (_)? @type declarator: (_) @declarator @last) @prototype
(field_declaration type: (_)? @type declarator: (_) @declarator @last) @prototype
(type_definition type: (_ !body) declarator: (_) @declarator @last @alias) @class
(type_definition declarator: (_) @declarator @last) @class
(struct_specifier name: (_) @name body: (_) @body) @class
(union_specifier name: (_) @name body: (_) @body) @class
(enum_specifier name: (_) @name body: (_) @body) @class
(preproc_function_def name: (_) @name parameters: (_) @last) @function
(preproc_def name: (_) @name value: (_)) @variable
(compound_statement) @opaque
(preproc_include path: [(string_literal) (system_lib_string)] @import.include)
(comment) @comment
