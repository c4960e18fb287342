(function_definition name: (_) @name @last) @function
(program (declaration_command (variable_assignment name: (variable_name) @name)) @variable)
((command name: (command_name) @_command . argument: (_) @import.script)
 (#any-of? @_command "source" "."))
(comment) @comment
