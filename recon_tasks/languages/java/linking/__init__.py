"""From a Java file's facts to its nodes and edges, by the compiler's rules. Internal.

Each file uses only those above it.

| file | job |
|---|---|
| `types` | types as values; None is one that can't be known |
| `library` | the signatures of the library classes through which a project's types flow |
| `modules` | what a module depends on, and which of several classes of one name it sees |
| `names` | what a class's name means in a scope, and what a class inherits from |
| `members` | a class's fields and methods, with those that it inherits |
| `generics` | type arguments: substituted, erased and inferred |
| `overloads` | the method that a call's arguments choose |
| `operators` | the types of sums and conditions |
| `calls` | what a call, a reference or a simple name refers to |
| `expectations` | lambdas and generic calls, which wait for the type that is expected of them |
| `evaluator` | the type of each term of a file, and what it names |
| `constants` | annotations, and the strings that they and constants hold |
| `file` | what frameworks see of a file |
| `texts` | the strings that a value may be |
| `link` | nodes and edges |
"""
