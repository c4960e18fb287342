"""What a term stands for. Internal."""

from enum import Enum

from msgspec import Struct

from recon_tasks.languages.go.linking.packages import Declared
from recon_tasks.languages.go.terms import Term


class Mode(Enum):
    VALUE = "a value of the type"
    FUNCTION = "a declared function or method"
    TYPE = "the type itself"
    BUILTIN = "the predeclared function that its `Basic` type names"
    PACKAGE = "the import whose path its `Basic` type names"
    LIBRARY = "the type, function or variable that its `Library` type names"


class Operand(Struct, gc=False):
    mode: Mode
    type: Term
    key: str = ""  # of its declaration, if it has one
    variants: tuple[Declared, ...] = ()
    results: tuple[Term, ...] = ()  # of a call that has several

    @property
    def ids(self) -> list[str]:
        """The id of each variant. For a field it names no node."""
        return [it.id for it in self.variants]


NOTHING = Operand(Mode.VALUE, None)


def value_of(type_: Term) -> Operand:
    return Operand(Mode.VALUE, type_) if type_ else NOTHING
