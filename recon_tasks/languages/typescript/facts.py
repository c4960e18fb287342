"""What extraction hands to linking. Internal.

A *definition* is anything that has a name in a file, local variables too. Its *key* is unique in
the file and holds no line: `A.b` is a member of the value `A`, `A#b` a member of its instances,
`f~x` a local of `f`. Only some definitions are nodes.
"""

from typing import Final, TypeAlias, final

from msgspec import Struct, msgpack

from recon_tasks.languages.typescript.formulas import Send
from recon_tasks.languages.typescript.terms import Form, Frozen, New, Signature, Term
from recon_tasks.languages.typescript.views import Views

CALLED: Final = "()"  # the name of the member that holds an interface's call signatures
TEST_CASE: Final = "<test "  # how the name of a test case starts
VERBS: Final = ("get", "post", "put", "patch", "delete", "head", "options", "all")

# Keys of `Facts.declarations`. The prefixes are followed by a key or an exported name.
MODULE: Final = "module"  # True in every file that has a module node
HEAD: Final = "head "  # a Head
TYPING: Final = "typing "  # a Typing
EXPORT: Final = "export "  # an Export
PARAMETERS: Final = "parameters "  # a function's: a Formal for each
DECORATED: Final = "decorated "  # a class's: a Decoration for each of `Cues.decorators` in it
IS_ES: Final = "es"  # True in a file with an `import` or `export` statement
FUNCTIONS: Final = "functions"  # the last names of its functions and methods, with spaces between
STARS: Final = "stars"  # the specifiers of `export *`
WHOLE: Final = "="  # the exported name of `module.exports = x` and `export = x`
ALIASES: Final = "aliases"  # of a bundler's settings: each name, and its path from there
# A settings file declares these, and its settings under their own names.
SETTINGS: Final = "settings"  # True
DEPENDENCY: Final = "dependency "  # the folder that a `file:` version names, or ""

packed = msgpack.Encoder().encode
"""What `linking/declarations.py` reads is declared as bytes, which decode straight to its type."""


class Head(Frozen, frozen=True):
    """What a mention of a definition needs. Editing its type or value leaves this as it is."""

    kind: str  # a node's kind, or object, signature (a bodiless method) or parameter (of a type)
    node: str  # its name in an id, or "" if it is not a node
    alias: Term  # the name that it is only another name for
    is_type: bool = False  # and no value, so that it is gone at run time
    relays: bool = False  # it has `formulas.Relays`, which spares most calls a lookup


class Typing(Frozen, frozen=True):
    """What following a definition further needs: to its members, its result or its bases."""

    annotation: Term = None
    value: Term = None
    signatures: tuple[Signature, ...] = ()  # to call it
    meaning: Term = None  # of a type alias, or a type parameter's bound
    type_parameters: tuple[str, ...] = ()  # keys
    extends: tuple[Term, ...] = ()
    implements: tuple[Term, ...] = ()
    spreads: tuple[Term, ...] = ()  # what an object copies its other members from

    @property
    def superclass(self) -> New | None:
        """What a class extends, as one of its instances."""
        return self.extends[0] if self.extends and isinstance(self.extends[0], New) else None


class Export(Frozen, frozen=True):
    term: Term


class Formal(Frozen, frozen=True):
    """A function's parameter."""

    key: str  # "" for a pattern
    default: Term


class Decoration(Frozen, frozen=True):
    """A decorator on a class, on a member or on a method's parameter."""

    member: str  # "" for the class
    callee: Form
    arguments: tuple[Term, ...]
    parameter: str
    type: Term  # of the parameter
    written: str  # the type of the field or the parameter, as text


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
    has_jsx: bool


@final
class Step(Frozen, frozen=True, tag=40):
    """A member of an earlier entry of `Body.terms`."""

    owner: int
    name: str


@final
class Local(Frozen, frozen=True, tag=41):
    """A variable that is no node, no alias and no object, so that only what it holds matters."""

    key: str


Entry: TypeAlias = Term | Step | Local
"""A term as `Body.terms` keeps it: `a.b.c` and `a.b.d` share the entry for `a.b`."""


class Site(Struct, array_like=True, gc=False):
    """A place that may give an edge."""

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
    patterns: list[str] = []  # in place of a specifier; one that starts with `!` excludes
    is_tentative: bool = False  # it counts only if it leads to a module of the project


class Invocation(Struct, array_like=True):
    """A call whose arguments a framework may need."""

    source: int  # in `Body.symbols`
    callee: Form
    arguments: tuple[Term, ...]
    line: int


class Body(Struct, array_like=True):
    """What only the file's own linking reads."""

    symbols: list[Symbol]
    imports: list[Import]
    terms: list[Entry]
    sites: list[Site]
    invocations: list[Invocation]
    sends: list[Send]
    views: Views | None = None


class Package(Struct, array_like=True):
    """The body of a `package.json`."""

    name: str
    description: str
    programs: list[tuple[str, str]]  # each command's name and file
