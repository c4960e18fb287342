(class name: (_) @name superclass: (_) @last) @class
(class name: (_) @name @last) @class
(module name: (_) @name @last) @class
(method name: (_) @name parameters: (_) @last) @function
(method name: (_) @name @last) @function
(singleton_method name: (_) @name parameters: (_) @last) @function
(singleton_method name: (_) @name @last) @function
(assignment left: (constant) @name) @variable
((call !receiver method: (identifier) @_call
   arguments: (argument_list . (string . (string_content) @import.require .)))
 (#eq? @_call "require"))
((call !receiver method: (identifier) @_call
   arguments: (argument_list . (string . (string_content) @import.require_relative .)))
 (#eq? @_call "require_relative"))
(comment) @comment
