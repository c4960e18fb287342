"""What extraction hands to linking. Internal.

A *definition* is anything that has a name in a file, local variables too. Its *key* is unique in
the file and holds no line: `A.b` is a member of the value `A`, `A#b` a member of its instances,
`f~x` a local of `f`. Only some definitions are nodes.

A *term* is an expression or a type, reduced to what decides where a name leads. It is a tuple
that starts with an `Op`, or None for "can't be known". A type's term stands for the values that
have the type, so one evaluator serves both.
"""

from collections.abc import Sequence
from typing import Any, Final, NamedTuple, TypeAlias

from msgspec import Struct

Term: TypeAlias = Sequence[Any] | None


class Op:
    """The forms of a term, each with its operands."""

    # Names. They lead to a definition, a module or something outside the project.
    DEFINED: Final = 0  # key
    IMPORT: Final = 1  # specifier, exported name or "" for the module itself
    GLOBAL: Final = 2  # name
    MEMBER: Final = 3  # term, name
    # Expressions
    CALL: Final = 4  # term, type arguments, arguments, what tells it from equal calls in the file
    NEW: Final = 5  # the same
    AWAIT: Final = 6  # term
    ITEM: Final = 7  # term, what subscripts it: a position, or None for any
    EACH: Final = 8  # term that `for … of` runs through
    TEXT: Final = 9  # strings and terms, to be joined
    ARGUMENT: Final = 10  # term of a call, position: what the callee expects there
    PARAMETER: Final = 11  # term of a function, position
    BASE: Final = 12  # key of a class, whether its instances are meant
    THIS: Final = 19  # key of a class
    # Types
    INSTANCE: Final = 13  # name term, type arguments
    EITHER: Final = 14  # terms
    BOTH: Final = 15  # terms
    SHAPE: Final = 16  # pairs of a name, or SPREAD, and a term
    TUPLE: Final = 17  # terms
    FUNCTION: Final = 18  # signatures


NAMES: Final = (Op.DEFINED, Op.IMPORT, Op.GLOBAL, Op.MEMBER)
SPREAD: Final = "..."
CALLED: Final = "()"  # the name of the member that holds an interface's call signatures
TEST_CASE: Final = "<test "  # how the name of a test case starts
VERBS: Final = ("get", "post", "put", "patch", "delete", "head", "options", "all")

# Keys of `Facts.declarations`. The prefixes are followed by a key or an exported name.
MODULE: Final = "module"  # True in every file that has a module node
HEAD: Final = "head "  # a Head
TYPING: Final = "typing "  # a Typing
EXPORT: Final = "export "  # a term, in a tuple of one since it may be None
PARAMETERS: Final = "parameters "  # a function's: for each, its key or "", and its default
FORWARDS: Final = "forwards "  # a function's calls whose address is a parameter: callee, arguments
IS_ES: Final = "es"  # True in a file with an `import` or `export` statement
BASE_URLS: Final = "base urls"  # pairs of a client and what its `defaults.baseURL` is set to
STARS: Final = "stars"  # the specifiers of `export *`
WHOLE: Final = "="  # the exported name of `module.exports = x` and `export = x`
# A settings file declares these, and its settings under their own names.
SETTINGS: Final = "settings"  # True
DEPENDENCY: Final = "dependency "  # the folder that a `file:` version names, or ""


class Head(NamedTuple):
    """What a mention of a definition needs. Editing its type or value leaves this as it is."""

    kind: str  # a node's kind, or object, signature (a bodiless method) or parameter (of a type)
    node: str  # its name in an id, or "" if it is not a node
    alias: Term  # the name that it is only another name for
    is_type: bool = False  # and no value, so that it is gone at run time


class Signature(NamedTuple):
    """One way to call a function."""

    type_parameters: Sequence[str]  # keys
    parameters: Sequence[Term]
    required: int
    variadic: bool
    returns: Term


class Typing(NamedTuple):
    """What following a definition further needs: to its members, its result or its bases."""

    annotation: Term = None
    value: Term = None
    signatures: Sequence[Sequence[Any]] = ()  # to call it
    meaning: Term = None  # of a type alias, or a type parameter's bound
    type_parameters: Sequence[str] = ()  # keys
    extends: Sequence[Term] = ()
    implements: Sequence[Term] = ()
    spreads: Sequence[Term] = ()  # what an object copies its other members from


class Symbol(Struct, array_like=True):
    """A node of the file. The module is the first."""

    name: str  # as in its id
    short_name: str
    kind: str
    key: str
    parent: int
    line: int
    end_line: int
    signature: str
    docstring: str
    tags: list[str]
    decorators: list[str]
    raises: list[str]
    provisional: bool  # a callback that is a node only if linking finds it a role


class Reference(Struct, array_like=True):
    """A mention that may become an edge."""

    source: int  # in `Body.symbols`
    kind: str  # an edge kind, IMPLEMENTS or THROUGH
    term: int  # in `Body.terms`
    name: str
    line: int


IMPLEMENTS: Final = "implements"
THROUGH: Final = "through"  # the `a` of `a.b`: a use, unless it is outside the project


class Import(Struct, array_like=True):
    """A mention of another module."""

    specifier: str
    line: int
    tags: list[str]
    names: list[str]  # what it takes from there, if that is only named exports


class Invocation(Struct, array_like=True):
    """A call whose arguments a framework may need."""

    source: int  # in `Body.symbols`
    callee: Any
    arguments: Any
    line: int
    forwards: bool  # its address is a parameter, so only a caller can tell where it goes


class Body(Struct, array_like=True):
    """What only the file's own linking reads."""

    symbols: list[Symbol]
    imports: list[Import]
    terms: list[Any]
    references: list[Reference]
    invocations: list[Invocation]
