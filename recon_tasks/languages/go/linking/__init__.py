"""One file's facts to its nodes and edges. It sees other files only through lookups. Internal.

| file | job |
|---|---|
| `modules` | the folder that an import names |
| `constraints` | whether two files can be in one build |
| `packages` | the declarations that a file can see |
| `checker` | what a term stands for, and its type |
| `members`, `generics`, `library` | fields and methods; type arguments; types outside the project |
| `signatures` | methods as text, to compare them across files |
| `file`, `texts` | what frameworks see of a file, and its strings |
| `link` | the nodes and edges |
"""
