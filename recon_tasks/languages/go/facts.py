"""What extraction learns from a Go file. Internal.

Each declaration is encoded on its own, under a key that says no more than its readers need:

| key | holds |
|---|---|
| `package`, `import` | the `Header`; the imports, for a name that nothing else explains |
| `F`, `T`, `V` | a `Function`, `Type` or `Value` |
| `T.m` | a `Function` for a method, or a `Field` |
| `T:` | the `Listing` of a struct's or an interface's members |
| `V=`, `F=` | as a `Value`, what a variable starts as or a function returns, with its strings |
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from recon_tasks.languages.go.terms import Func, Term

HEADER, IMPORTS = "package", "import"
MEMBERS, CONTENT = ":", "="

# The keys of `go.mod` and `go.work`. A module's path follows REQUIRE.
MODULE, REQUIRE, REPLACE, USE = "go module", "go require ", "go replace", "go use"


class _Fact(Struct, array_like=True, gc=False, tag_field="t"):
    pass


class Header(_Fact, tag=0):
    package: str
    constraint: str  # its `//go:build` line


class Function(_Fact, tag=1):
    type: Func
    variable: int = -1  # the parameter that names an environment variable, which it reads


class Type(_Fact, tag=2):
    type: Term
    bounds: tuple[Term, ...]  # of its type parameters
    is_alias: bool


class Value(_Fact, tag=3):
    """A variable or a constant."""

    type: Term
    value: Term


class Field(_Fact, tag=4):
    type: Term
    written: str
    tags: str
    is_embedded: bool


class Listing(_Fact, tag=5):
    names: list[str]


Declaration: TypeAlias = Header | Function | Type | Value | Field | Listing

Kind = Literal["module", "class", "function", "method", "variable", "closure"]


class Definition(_Fact):
    """What may become a node. The first is the module, and each comes after what holds it."""

    name: str  # as in an id
    kind: Kind  # a `closure` is part of its parent, unless a framework needs a node for it
    line: int
    end_line: int
    parent: int = 0
    signature: str = ""
    docstring: str = ""
    tags: tuple[str, ...] = ()


class Import(_Fact):
    path: str
    alias: str  # as written: a name, `.`, `_` or nothing
    line: int


class Use(_Fact):
    term: Term
    source: int  # in `Body.definitions`
    line: int


class Store(_Fact):
    """An assignment to a field or to a variable of a package."""

    target: Term
    value: Term
    source: int
    line: int


class Body(_Fact):
    header: Header
    imports: list[Import] = []
    definitions: list[Definition] = []
    slots: list[Term] = []  # calls, literals, variables and local types, in order of evaluation
    uses: list[Use] = []  # of names, other than to call them
    bases: list[Use] = []  # embedded types
    stores: list[Store] = []
    returns: list[Use] = []  # first results
    assertions: list[tuple[Term, Term]] = []  # the type and value of each `var _ I = T{}`
    has_paths: bool = False  # whether a string starts like the path of a URL
    settings: list[Use] = []  # the `Text` of each `env:"NAME"` in a field's tags
