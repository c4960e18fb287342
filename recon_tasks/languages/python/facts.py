"""What extraction hands to linking. Internal.

Code is kept as *expressions* in which local names are already replaced by what was assigned to
them. A file's body numbers its expressions: an `int` is a *slot*, an index into `Body.slots`, so
equal expressions are stored and evaluated once. Declarations hold the same expressions written
out in full and without lines, so that they change only when their meaning does.

Names of definitions are dotted within their file, as in ids: `User.save`. Declarations are keyed:

| key | value |
|---|---|
| `name`, `Class.name` | its *kind*; or that, what it is bound to, and the count of later stars |
| `name=` | a `Symbol` |
| `function()` | the expression that an unannotated function returns |
| `Class:` | the names that the class's body assigns or annotates, in order |
| `@`, `Class@` | the names of the decorated functions of a module or class |
| `<` | the names that the module imports with `from`, each with its module and level |
| `:` | the names of the module's classes |
| `*` | the module's star imports |
| `!` | true if the module has a `__main__` block |

A kind is `class`, `function`, `static`, `classmethod`, `property` or `variable` for a node,
`attribute` for a name that only methods assign, and `unlisted` for any other, such as an import.
Most edges need only the kind, so a new parameter or a new value relinks few files.
"""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct

STARS = "*"
IMPORTS = "<"
DECORATED = "@"
MAIN = "!"
SYMBOL = "="
RETURNS = "()"
FIELDS = ":"

# What a settings file declares, if it describes a project.
ROOTS = "roots"  # import roots, relative to its folder
DEPENDENCIES = "dependencies"  # normalised, with `_`


class _Record(Struct, array_like=True, omit_defaults=True, gc=False):
    pass


class _Expression(_Record, tag_field="_"):
    pass


class Literal(_Expression, tag=0):
    """A constant of a builtin type. Long strings and large numbers keep only their type."""

    type: str  # str, bytes, int, float, bool, None, ellipsis, or unpack for a position in unpacking
    value: str | int | float | bool | None = None


class Attribute(_Expression, tag=1):
    base: Expr
    name: str


class Call(_Expression, tag=2):
    function: Expr
    arguments: tuple[Expr, ...] = ()
    keywords: tuple[tuple[str, Expr], ...] = ()  # `**options` is under the name `**`
    holder: str = ""  # the variable that the result is assigned to: `create_app.app`


class Index(_Expression, tag=3):
    """`base[items]`. Unpacking is an index by position."""

    base: Expr
    items: tuple[Expr, ...]


class Display(_Expression, tag=4):
    """A list, tuple, set, dict or generator. A comprehension's element is one `many` item."""

    type: str
    items: tuple[Expr, ...] = ()
    keys: tuple[Expr, ...] = ()  # of a dict; None beside a `star` item


class Format(_Expression, tag=5):
    """An f-string."""

    parts: tuple[Expr, ...]


class Binary(_Expression, tag=6):
    """`+`, `%`, `/` or `|`. `x += y`, `x.append(y)` and `x.extend(y)` rebind `x` to a sum."""

    operator: str
    left: Expr
    right: Expr


class Either(_Expression, tag=7):
    """One of several, as after an `if`."""

    options: tuple[Expr, ...]


class Derived(_Expression, tag=8):
    """What syntax makes of `base`.

    The operations are `await`, `iter`, `aiter`, `enter`, `aenter`, `slice`, `caught` (the name in
    `except base as name`), `star` (`*base`) and `many` (any number of `base`).
    """

    operation: str
    base: Expr


class Import(_Expression, tag=9):
    """The module `module`, or with `name`, `from module import name`."""

    module: str
    name: str = ""
    level: int = 0


class Defined(_Expression, tag=10):
    """A class or function of this file."""

    name: str
    is_class: bool = False


class Var(_Expression, tag=11):
    """A variable of a module or class. Without `value`, it holds what its `Symbol` says."""

    name: str
    value: Expr = None
    last: int = 0  # in a body, the slot of the value that its `Symbol` speaks for


class Receiver(_Expression, tag=12):
    """`self` or `cls` in a method of `owner`."""

    owner: str
    is_class: bool = False


class Argument(_Expression, tag=13):
    """What a caller passes for a parameter."""

    function: str
    name: str


class Typed(_Expression, tag=14):
    """An instance of `annotation`, or `value` where that says nothing."""

    annotation: Expr
    value: Expr = None


class Narrowed(_Expression, tag=15):
    """`value` where `isinstance(value, classes)` is known to hold, or known not to."""

    value: Expr
    classes: Expr
    holds: bool = True


class Quoted(_Expression, tag=16):
    """`value` with the text that stood for it: an annotation in a string, or a called local."""

    text: str
    value: Expr


class TypeParameter(_Expression, tag=17):
    name: str
    bound: Expr = None


class Earlier(_Expression, tag=18):
    """A global that is read before the module binds it, as in `class Error(Error)`."""

    name: str


Expr: TypeAlias = (
    int  # a slot
    | str  # a global or builtin name
    | Literal | Attribute | Call | Index | Display | Format | Binary | Either | Derived | Import
    | Defined | Var | Receiver | Argument | Typed | Narrowed | Quoted | TypeParameter | Earlier
    | None  # unknown
)  # fmt: skip


class Parameter(_Record):
    name: str  # with its stars: `*args`
    annotation: Expr = None
    default: Expr = None
    has_default: bool = False
    written: str = ""  # the annotation's text


class FunctionHeader(_Record):
    parameters: tuple[Parameter, ...] = ()
    binding: str = ""  # static, classmethod or property
    returns: Expr = None  # the annotation
    decorators: tuple[Expr, ...] = ()
    is_async: bool = False
    overloads: tuple[FunctionHeader, ...] = ()


class ClassHeader(_Record):
    bases: tuple[Expr, ...] = ()
    keywords: tuple[tuple[str, Expr], ...] = ()
    decorators: tuple[Expr, ...] = ()
    type_parameters: tuple[str, ...] = ()


class Symbol(_Record):
    """What other files may know of one name, beyond its kind."""

    function: FunctionHeader | None = None
    cls: ClassHeader | None = None
    value: Expr = None  # of a variable
    annotation: Expr = None
    written: str = ""  # the annotation's text
    has_value: bool = False  # `x: int` has none, while `x = a - b` has one that is unknown
    on_instance: Expr = None  # what methods assign to `self.name`


# The kinds of site. OWNER is a use before a dot, KEY a read of what may be `os.environ`, and
# FACTORY the call that makes a decorator. An import's kind is IMPORT plus its flags.
CALL, USE, OWNER, BASE, DECORATOR, FACTORY, KEY = range(7)
IMPORT, TYPE_ONLY, DEFERRED, OPTIONAL = 8, 16, 32, 64


class Definition(_Record):
    """A node of this file. The module comes first, with an empty name."""

    name: str
    kind: str
    line: int
    end_line: int
    signature: str = ""
    docstring: str = ""
    sites: list[int] = []  # kind, line and slot of each mention, flat, in order of evaluation
    tags: tuple[str, ...] = ()
    decorators: tuple[str, ...] = ()
    raises: tuple[str, ...] = ()
    returned: tuple[int, ...] = ()  # the slot of each `return`, or of a variable's last values


class Body(_Record):
    definitions: list[Definition]
    slots: list[Expr]  # the first is None
    main_blocks: list[tuple[int, int]] = []  # the lines of each `if __name__ == "__main__":`


class Script(_Record):
    """A console script."""

    name: str
    module: str
    attribute: str
    line: int


class Project(_Record):
    """The body of a settings file."""

    name: str = ""
    description: str = ""
    scripts: list[Script] = []
