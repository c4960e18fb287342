"""From a Java file's facts to its nodes and edges, by the compiler's rules. Internal.

Each file uses only those above it.

| file | job |
|---|---|
| `types` | types as values; None is one that can't be known |
| `library/` | the signatures of the library classes through which a project's types flow |
| `modules` | what a module depends on, and which of several classes of one name it sees |
| `names` | what a class's name means in a scope, and what its bases are |
| `hierarchy` | a class's type variables, and what it is as each of its ancestors |
| `members` | a class's fields and methods, with those that it inherits |
| `generics` | the type arguments of a generic method |
| `overloads` | the method that a call's arguments choose |
| `operators` | the types of sums and conditions |
| `calls` | what a call, a reference or a simple name refers to |
| `expectations` | lambdas and generic calls, which wait for the type that is expected of them |
| `mentions` | the classes and fields that code names |
| `evaluator` | the type of each term of a file, and what each call runs |
| `constants` | annotations, and the strings that they and constants hold |
| `settings` | the application's settings, and the placeholders that they fill |
| `file` | what frameworks see of a file |
| `texts` | the strings that a value may be |
| `link` | nodes and edges |
"""
