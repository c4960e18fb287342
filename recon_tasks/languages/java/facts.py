"""What extraction learns from a Java file. Internal.

*Declarations* are what other files may look up, and hold no lines. A definition's *key* is its id
without the path. The *body* has the file's symbols, and all its code as one list of terms. A term
names its operands by their positions in that list, and they come before it.
"""

from typing import Final, Literal

from msgspec import Struct

# The keys of declarations. A class's `Head` is under its own key.
PACKAGE: Final = " package"
WILDCARDS: Final = " wildcards"
STATIC_WILDCARDS: Final = " static wildcards"
IMPORT: Final = "import "  # and a simple name
STATIC_IMPORT: Final = "static "  # and a simple name
ABSTRACT: Final = "abstract "  # and an interface's key
SHAPE: Final = "shape "  # and a class's key
ARTIFACT: Final = " artifact"  # of a `pom.xml`
DEPENDENCIES: Final = " dependencies"  # of a build: Maven's artifacts, or the folders of projects
SETTING: Final = "setting "  # and a name as `setting_name` spells it
METHODS: Final = "("  # between a class's key and a name
FIELD: Final = ":"  # the same

CONSTRUCTOR: Final = "new"
"""The name under which constructors are declared, as in a method reference."""

# Flags
PUBLIC: Final = 1
PROTECTED: Final = 2
PRIVATE: Final = 4
STATIC: Final = 8
FINAL: Final = 16
IS_ABSTRACT: Final = 32
VARARGS: Final = 64
REPEATED: Final = 128  # of a local class whose name another block of the method also uses
TRANSIENT: Final = 256

PRIMITIVES: Final = ("boolean", "byte", "char", "short", "int", "long", "float", "double", "void")

ClassKind = Literal["class", "interface", "enum", "record", "annotation"]


class Fact(Struct, array_like=True, frozen=True, omit_defaults=True, gc=False):
    pass


class Written(Fact, frozen=True):
    """A type as the source spells it. A wildcard is its bound, or else `?`."""

    name: str
    arguments: tuple["Written", ...] = ()
    dimensions: int = 0

    def __str__(self) -> str:
        arguments = f"<{', '.join(map(str, self.arguments))}>" if self.arguments else ""
        return f"{self.name}{arguments}{'[]' * self.dimensions}"


SELF: Final = Written("this")
"""As a method's result, the type of its receiver."""


class Piece(Fact, frozen=True):
    """One operand of a constant's `+`: a literal's text, or a dotted name."""

    text: str
    is_name: bool = False


class Element(Fact, frozen=True):
    """One value of an annotation's argument. A class literal is the name of its class."""

    pieces: tuple[Piece, ...]
    annotation: "Annotation | None" = None


class Annotation(Fact, frozen=True):
    name: str
    arguments: tuple[tuple[str, tuple[Element, ...]], ...] = ()


class TypeParameter(Fact, frozen=True):
    name: str
    bounds: tuple[Written, ...] = ()


class Head(Fact, frozen=True):
    """A scope of type names: a class, or a definition that has type parameters or local classes."""

    kind: ClassKind | Literal["code"]
    parent: str  # the key of the scope around it
    flags: int = 0
    superclass: Written | None = None  # of an anonymous class, whatever follows `new`
    interfaces: tuple[Written, ...] = ()
    parameters: tuple[TypeParameter, ...] = ()
    classes: tuple[str, ...] = ()  # the names of those directly inside


class Method(Fact, frozen=True):
    key: str  # "" if the compiler makes it, and it has no node
    flags: int
    result: Written | None
    parameters: tuple[Written, ...] = ()
    variables: tuple[str, ...] = ()  # if any, its key is that of a `Head`


class Field(Fact, frozen=True):
    key: str
    flags: int
    type: Written
    constant: tuple[Piece, ...] = ()


class Parameter(Fact, frozen=True):
    name: str
    type: Written
    annotations: tuple[Annotation, ...] = ()


class Member(Fact, frozen=True):
    """A field or a method, as frameworks read it."""

    name: str
    key: str
    flags: int
    type: Written | None
    annotations: tuple[Annotation, ...] = ()
    parameters: tuple[Parameter, ...] = ()


class Shape(Fact, frozen=True):
    """A class's annotations, its fields, and those of its methods that have annotations."""

    annotations: tuple[Annotation, ...] = ()
    fields: tuple[Member, ...] = ()
    methods: tuple[Member, ...] = ()


# Terms


class Code(Struct, tag_field="term", array_like=True, omit_defaults=True, gc=False):
    pass


class Enter(Code, tag=0):
    """The terms that follow belong to this symbol."""

    symbol: int


class Constant(Code, tag=1):
    type: str  # a primitive, `null` or `String`; "" for what could not be read
    text: str = ""


class Variable(Code, tag=2):
    """A local variable or a parameter. Each use of it is the position of this term."""

    type: Written | None
    line: int
    value: int = -1
    is_element: bool = False  # of its value, in a `for`
    annotations: tuple[Annotation, ...] = ()


class Name(Code, tag=3):
    """A field, a class or the start of a package."""

    name: str
    line: int
    captured: int = -1  # a variable, which it is unless one of the `crossed` classes has the field
    crossed: int = 0


class Select(Code, tag=4):
    receiver: int
    name: str
    line: int


class This(Code, tag=5):
    is_super: bool = False
    qualifier: str = ""


class Call(Code, tag=6):
    receiver: int  # -1 for none
    name: str
    line: int
    arguments: tuple[int, ...] = ()
    type_arguments: tuple[Written, ...] = ()


class New(Code, tag=7):
    type: Written
    line: int
    arguments: tuple[int, ...] = ()
    is_diamond: bool = False
    anonymous: str = ""  # its key
    outer: int = -1


class Delegate(Code, tag=8):
    """`this(…)` or `super(…)`."""

    is_super: bool
    line: int
    arguments: tuple[int, ...] = ()


class Typed(Code, tag=9):
    """A cast, a new array, or any other mention of a type."""

    type: Written
    line: int
    value: int = -1


class ClassLiteral(Code, tag=10):
    type: Written
    line: int


class Index(Code, tag=11):
    array: int


class Operation(Code, tag=12):
    is_plus: bool
    operands: tuple[int, ...]  # those that decide its type


class Choice(Code, tag=13):
    options: tuple[int, ...]


class Lambda(Code, tag=14):
    """Its terms follow it, and are evaluated once the types of its parameters are known."""

    end: int = 0
    parameters: tuple[int, ...] = ()
    results: tuple[int, ...] = ()
    gives_value: bool | None = None  # None if it fits a method with or without a result


class Reference(Code, tag=15):
    receiver: int
    name: str
    line: int


class Assign(Code, tag=16):
    target: int
    value: int


class Return(Code, tag=17):
    value: int


class Label(Code, tag=18):
    """A name after `case`."""

    subject: int
    name: str
    line: int


Term = (
    Enter | Constant | Variable | Name | Select | This | Call | New | Delegate | Typed
    | ClassLiteral | Index | Operation | Choice | Lambda | Reference | Assign | Return | Label
)  # fmt: skip


class Symbol(Struct, array_like=True, omit_defaults=True, gc=False):
    """A definition that becomes a node. The first of a file is its module."""

    kind: str
    name: str
    key: str
    parent: int
    scope: str  # the key of the `Head` in which its code names types
    line: int
    end_line: int
    signature: str = ""
    docstring: str = ""
    tags: tuple[str, ...] = ()
    annotations: tuple[tuple[str, int], ...] = ()  # name and line
    raises: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()  # for a generated method, the keys of its fields


class Import(Fact, frozen=True):
    name: str
    line: int
    is_static: bool = False
    is_wildcard: bool = False


class Body(Struct, array_like=True):
    imports: list[Import]
    symbols: list[Symbol]
    terms: list[Term]


def setting_name(name: str) -> str:
    """One spelling for `context-path` and `contextPath`, which Spring takes for the same."""
    return SETTING + name.replace("-", "").replace("_", "").lower()
