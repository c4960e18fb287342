"""What extraction hands to linking. Internal.

Code is kept as *terms*: expressions in which local names are already replaced by what was assigned
to them. A file's body numbers its terms: an `int` is a *slot*, an index into `Body.slots`, so equal
terms are stored and evaluated once. Declarations hold the same terms written out in full and
without lines, so that they change only when their meaning does.

Names of definitions are dotted within their file, as in ids: `User.save`. Declarations are keyed:

| key | value |
|---|---|
| `name`, `Class.name` | its *kind*; or that, what it is bound to, and the count of later stars |
| `name=` | a `Symbol` |
| `function()` | the term that an unannotated function returns |
| `function/` | the term that a function returns, in full, if it may be a URL |
| `Class+` | the names of the class's methods that start with a capital, as those for RPCs do |
| `function^` | true if a decorator may have wrapped the function |
| `Class:` | the names that the class's body assigns or annotates, in order |
| `>name` | the classes' variables that a call makes from `name`, as `ForeignKey("app.Name")` does |
| `@`, `Class@` | the names of the decorated functions of a module or class |
| `<` | the names that the module imports with `from`, each with its module and level |
| `:`, `+` | the names of the module's classes, and of its public functions |
| `*` | the module's star imports |
| `!` | true if the module has a `__main__` block |

A kind is `class`, `function`, `static`, `classmethod`, `property` or `variable` for a node,
`attribute` for a name that only methods assign, and `unlisted` for any other, such as an import.
Most edges need only the kind, so a new parameter or a new value relinks few files.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct

STARS = "*"
IMPORTS = "<"
DECORATED = "@"
MAIN = "!"
SYMBOL = "="
RETURNS = "()"
ADDRESS = "/"
CAPITALS = "+"
WRAPPED = "^"
FIELDS = ":"
FUNCTIONS = "+"
MADE_FROM = ">"

# What a settings file declares, if it describes a project.
ROOTS = "roots"  # import roots, relative to its folder
COLLECTION = "collection"  # pytest's patterns, by the names of its options
DEPENDENCIES = "dependencies"  # normalised, with `_`


class _Record(Struct, array_like=True, omit_defaults=True, gc=False):
    pass


class _Term(_Record, tag_field="_"):
    pass


class Literal(_Term, tag=0):
    """A constant of a builtin type. Long strings and large numbers keep only their type."""

    type: str  # str, bytes, int, float, bool, None, ellipsis, or unpack for a position in unpacking
    value: str | int | float | bool | None = None


class Attribute(_Term, tag=1):
    base: Term
    name: str


class Call(_Term, tag=2):
    function: Term
    arguments: tuple[Term, ...] = ()
    keywords: tuple[tuple[str, Term], ...] = ()  # `**options` is under the name `**`
    holder: str = ""  # the variable that the result is assigned to: `create_app.app`


class Index(_Term, tag=3):
    """`base[items]`. Unpacking is an index by position."""

    base: Term
    items: tuple[Term, ...]


class Display(_Term, tag=4):
    """A list, tuple, set, dict or generator. A comprehension's element is one `many` item."""

    type: str
    items: tuple[Term, ...] = ()
    keys: tuple[Term, ...] = ()  # of a dict; None beside a `star` item


class Format(_Term, tag=5):
    """An f-string."""

    pieces: tuple[Term, ...]


OPERATORS = {
    "+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "%": "__mod__",
    "|": "__or__", "&": "__and__",
}  # fmt: skip


class Binary(_Term, tag=6):
    """One of `OPERATORS`. `x += y`, `x.append(y)` and `x.extend(y)` rebind `x` to a sum."""

    operator: str
    left: Term
    right: Term


class Either(_Term, tag=7):
    """One of several, as after an `if`."""

    options: tuple[Term, ...]


class Derived(_Term, tag=8):
    """What syntax makes of `base`.

    The operations are `await`, `iter`, `aiter`, `enter`, `aenter`, `slice`, `caught` (the name in
    `except base as name`), `invert` (`~base`), `star` (`*base`) and `many` (any number of `base`).
    """

    operation: str
    base: Term


class Import(_Term, tag=9):
    """The module `module`, or with `name`, `from module import name`."""

    module: str
    name: str = ""
    level: int = 0


class Defined(_Term, tag=10):
    """A class or function of this file."""

    name: str
    is_class: bool = False


class Var(_Term, tag=11):
    """A variable of a module or class. Without `value`, it holds what its `Symbol` says."""

    name: str
    value: Term = None
    last: int = 0  # in a body, the slot of the value that its `Symbol` speaks for


class Receiver(_Term, tag=12):
    """`self` or `cls` in a method of `owner`."""

    owner: str
    is_class: bool = False


class Argument(_Term, tag=13):
    """What a caller passes for a parameter."""

    function: str
    name: str


class Typed(_Term, tag=14):
    """An instance of `annotation`, or `value` where that says nothing."""

    annotation: Term
    value: Term = None


class Narrowed(_Term, tag=15):
    """`value` where `isinstance(value, classes)` is known to hold, or known not to."""

    value: Term
    classes: Term
    holds: bool = True


class Quoted(_Term, tag=16):
    """`value` with the text that stood for it: an annotation in a string, or a called local."""

    text: str
    value: Term


class TypeParameter(_Term, tag=17):
    name: str
    bound: Term = None


class Earlier(_Term, tag=18):
    """A global that is read before the module binds it, as in `class Error(Error)`."""

    name: str


Term: TypeAlias = (
    int  # a slot
    | str  # a global or builtin name
    | Literal | Attribute | Call | Index | Display | Format | Binary | Either | Derived | Import
    | Defined | Var | Receiver | Argument | Typed | Narrowed | Quoted | TypeParameter | Earlier
    | None  # unknown
)  # fmt: skip


def names_a_task(term: Term, slots: Sequence[Term]) -> bool:
    """Whether a term is a dict with the key "task", as an entry of Celery's schedule is."""
    if type(term) is not Display or not term.keys:
        return False
    return any(type(key) is int and slots[key] == _TASK for key in term.keys)


_TASK = Literal("str", "task")


class Parameter(_Record):
    name: str  # with its stars: `*args`
    annotation: Term = None
    default: Term = None
    has_default: bool = False
    written: str = ""  # the annotation's text


class FunctionHeader(_Record):
    parameters: tuple[Parameter, ...] = ()
    binding: str = ""  # static, classmethod or property
    returns: Term = None  # the annotation
    decorators: tuple[Term, ...] = ()
    is_async: bool = False
    overloads: tuple[FunctionHeader, ...] = ()


class ClassHeader(_Record):
    bases: tuple[Term, ...] = ()
    keywords: tuple[tuple[str, Term], ...] = ()
    decorators: tuple[Term, ...] = ()
    type_parameters: tuple[str, ...] = ()


class Symbol(_Record):
    """What other files may know of one name, beyond its kind."""

    function: FunctionHeader | None = None
    cls: ClassHeader | None = None
    value: Term = None  # of a variable
    annotation: Term = None
    written: str = ""  # the annotation's text
    has_value: bool = False  # `x: int` has none, while `x = a - b` has one that is unknown
    on_instance: Term = None  # what methods assign to `self.name`
    address: Term = None  # the same in full, if it is one value and is the path of a URL


# The kinds of site. OWNER is a use before a dot, KEY a read of what may be `os.environ`, and
# FACTORY the call that makes a decorator. An import's kind is IMPORT plus its flags.
CALL, USE, OWNER, BASE, DECORATOR, FACTORY, KEY = range(7)
IMPORT, TYPE_ONLY, DEFERRED, OPTIONAL = 8, 16, 32, 64

Operation: TypeAlias = tuple[int, str, int, int]
"""What syntax does with values: a line, a name, and the slots of a subject and an operand.

The name is an operator as it is written, or `[]`, `[]=`, `del`, `for`, `with`, `async for`,
`async with`, `await`, `if`, `format`, or a sign followed by `x`. The subject of `[]=` and `del` is
an `Index`. These move their operand: `=`, `[]=`, `default` (into a parameter), `return`, `yield`.
"""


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
    raises: list[str] = []
    returned: tuple[int, ...] = ()  # the slot of each `return`, or of a variable's last values
    operations: list[Operation] = []


class Body(_Record):
    definitions: list[Definition]
    slots: list[Term]  # the first is None
    main_blocks: list[tuple[int, int]] = []  # the lines of each `if __name__ == "__main__":`
    among: dict[int, int] = {}
    """For an `Index` or a `getattr` below `if key in keys`, the slot of `keys`."""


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
