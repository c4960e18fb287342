"""What a framework says of a class that is a data model. Internal."""

from collections.abc import Iterator

from msgspec import Struct

from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.linking.values import Class
from recon_tasks.model import Field

ONE_TO_ONE, MANY_TO_ONE = "one_to_one", "many_to_one"
ONE_TO_MANY, MANY_TO_MANY = "one_to_many", "many_to_many"


class Reference(Struct, array_like=True):
    """A relation, before its target and multiplicity are settled."""

    field: str
    target: str  # an id, or a name as written
    multiplicity: str = ""  # empty where the foreign keys of both sides decide
    topic: str = ""  # under which the target is noted, if it must be looked up
    is_scalar: bool = False  # known to hold one object
    is_column: bool = False  # a bare foreign key, listed unless a relation says the same
    says_one: bool = False  # with `uselist=False`
    back: str = ""  # the target's relationship that leads back
    has_scalar_back: bool = False  # it makes one there that holds one object


class ForeignKey(Struct, array_like=True):
    field: str
    table: str  # empty if unknown
    is_unique: bool = False


class Model(Struct, array_like=True):
    framework: str
    table: str | None = None
    fields: list[Field] = []
    references: list[Reference] = []
    keys: list[ForeignKey] = []
    topics: list[str] = []  # under which other files look for it


def field(name: str, type: str, owner: Class, cls: Class) -> Field:
    """A field of `cls` that `owner` declares."""
    if owner == cls:
        return Field(name=name, type=type)
    return Field(name=name, type=type, inherited_from=owner.id)


def members(reader: Reader, cls: Class) -> Iterator[tuple[Class, str]]:
    """Each name that a class or its ancestors assign or annotate, with that class, bases first."""
    names = reader.names
    for owner in reversed(names.ancestors(cls)):
        if isinstance(owner, Class):
            for name in names.fields(owner):
                yield owner, name
