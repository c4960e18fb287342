"""What is known of one outlined file. Internal.

Its declarations are the whole names of its top-level definitions, if it has a namespace, and
`MODULE` with the name of each module whose file it brings in.
"""

from typing import NamedTuple

MODULE = "mod "


class Definition(NamedTuple):
    key: str  # its id within the file; `f#2` is the second `f`
    kind: str
    name: str
    qualname: str  # without the module's name, which stands in where there is no namespace
    namespace: str
    parent: str  # a key, or "" for the module
    line: int
    end_line: int
    signature: str
    docstring: str
    is_test: bool


class Import(NamedTuple):
    form: str  # the query's capture, after `import.`
    text: str
    line: int
    scope: str  # the dotted names around it


class Body(NamedTuple):
    length: int  # in lines
    docstring: str
    is_partial: bool  # whether a syntax error may have hidden a definition
    definitions: list[Definition]
    imports: list[Import]
