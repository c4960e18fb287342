"""Annotations, and the strings that they and constants hold. Internal."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.msgpack import Decoder

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import Annotation, Piece, Shape
from recon_tasks.languages.java.linking.calls import Finder
from recon_tasks.languages.java.linking.members import Field, Members
from recon_tasks.languages.java.linking.types import Class, Instance
from recon_tasks.languages.kit.text import MAX_LENGTH, merged
from recon_tasks.model import UNKNOWN

_decode_shape = Decoder(Shape).decode


class Applied(Struct):
    """An annotation, with the class in whose scope it is written."""

    of: Class
    written: Annotation
    owner: Class

    @property
    def name(self) -> str:
        return self.of.name

    def is_in(self, *packages: str) -> bool:
        return any(it.rpartition(".")[0] in packages for it in self.of.qualnames)

    def elements(self, *names: str) -> Sequence[facts.Element]:
        """The values of the first of these arguments that is given."""
        given = dict(self.written.arguments)
        return next((given[name] for name in names if name in given), ())

    def words(self, *names: str) -> list[str]:
        """The last name of each value, as for `RequestMethod.GET`; or a literal's text."""
        pieces = (it.pieces[0] for it in self.elements(*names) if it.pieces)
        return [it.text.rpartition(".")[2] if it.is_name else it.text for it in pieces]


class Constants:
    def __init__(self, members: Members) -> None:
        self._members, self._names = members, members.names
        self._cached = members.names.lookups.cached

    def shape(self, of: Class) -> Shape:
        found = self._cached(("java shape", of), self._shape, of) if of.is_own else None
        return found or Shape()

    def _shape(self, of: Class) -> Shape | None:
        found = self._names.declared(of.path, facts.SHAPE + of.key)
        return _decode_shape(found) if found else None

    def applied(self, owner: Class, annotations: Iterable[Annotation]) -> Iterator[Applied]:
        for it in annotations:
            if isinstance(named := self._names.named(it.name, owner.path, owner.key), Class):
                yield Applied(named, it, owner)

    def composed(self, owner: Class, annotations: Iterable[Annotation]) -> list[Applied]:
        """Annotations, and after them those on the project's own annotations among them."""
        found = list(self.applied(owner, annotations))
        seen: set[Class] = set()
        for it in found:
            if it.of.is_own and it.of not in seen:
                seen.add(it.of)
                found += self.applied(it.of, self.shape(it.of).annotations)
        return found

    def texts(self, annotation: Applied, *names: str) -> list[str]:
        """The strings in the first of these arguments that is given."""
        return [self.text(it.pieces, annotation.owner) for it in annotation.elements(*names)]

    def text(self, pieces: Sequence[Piece], owner: Class) -> str:
        texts = (self._named(it.text, owner) if it.is_name else it.text for it in pieces)
        text = merged("".join(texts))
        return text if len(text) <= MAX_LENGTH else UNKNOWN

    def _named(self, name: str, owner: Class) -> str:
        start, _, last = name.rpartition(".")
        if start:
            holder = self._names.named(start, owner.path, owner.key)
            field = self._members.field(holder, last) if isinstance(holder, Class) else None
        else:
            around, key = [], owner.key
            while key:
                around.append(Instance(self._names.at(owner.path, key)))
                key = self._names.head(owner.path, key).parent
            field = Finder(self._members, owner.path).field(last, around)
        return self.value(field) if field else UNKNOWN

    def value(self, field: Field) -> str:
        """The text of a constant."""
        if not field.constant:
            return UNKNOWN
        found = self._cached(("java constant", field.id), self.text, field.constant, field.owner)
        return UNKNOWN if found is None else found
