"""Taking annotations apart. Internal."""

from typing import NamedTuple

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.reading.values import Snippet, Value
from recon_tasks.languages.python.linking.values import Class, External, Variable

_COLLECTIONS = frozenset((
    "list", "set", "frozenset", "tuple", "dict", "deque", "defaultdict", "ordereddict", "sequence",
    "mutablesequence", "mapping", "mutablemapping", "collection", "iterable", "abstractset",
    "dynamicmapped", "writeonlymapped",
))  # fmt: skip
_WRAPPERS = frozenset(
    ("optional", "union", "mapped", "required", "notrequired", "readonly", "final")
)
_NOT_HELD = frozenset(("type", "callable", "literal", "classvar", "initvar"))


class Mention(NamedTuple):
    """A class that an annotation's values may be or hold."""

    value: Value  # None if the name does not resolve
    name: str  # as written, where it was quoted
    is_many: bool


class Annotation:
    """An annotation, with aliases followed."""

    def __init__(self, reader: Reader, snippet: Snippet | None) -> None:
        self._reader = reader
        self.bare = snippet  # without an outermost `Annotated`
        self.mentions: list[Mention] = []
        self.metadata: list[Snippet] = []  # the further arguments of an outermost `Annotated`
        self.forms: set[str] = set()  # outermost special forms and collections, in lower case
        self._open: set[tuple[Variable, bool, bool]] = set()  # the aliases that are being read
        self._read(snippet, is_many=False, is_outer=True)

    @property
    def classes(self) -> list[Class]:
        return [found.value for found in self.mentions if isinstance(found.value, Class)]

    @property
    def is_collection(self) -> bool:
        return not self.forms.isdisjoint(_COLLECTIONS)

    def _read(self, snippet: Snippet | None, is_many: bool, is_outer: bool) -> None:
        if snippet is None:
            return
        if type(alias := self._reader.head(snippet)) is not Variable:
            self._expand(snippet, is_many, is_outer)
        elif (key := (alias, is_many, is_outer)) not in self._open:  # as in `Json = list["Json"]`
            self._open.add(key)
            self._expand(snippet, is_many, is_outer)
            self._open.remove(key)

    def _expand(self, snippet: Snippet, is_many: bool, is_outer: bool) -> None:
        with self._reader.limits as within_limits:
            written = self._reader.opened(snippet).term
            name = written.text if isinstance(written, facts.Quoted) else written
            for value in self._reader.options(snippet) if within_limits else ():
                match value:
                    case Snippet(term=facts.Index(base, items)):
                        self._generic(value.at(base), [*map(value.at, items)], is_many, is_outer)
                    case Snippet(term=facts.Binary("|", left, right)):
                        self._read(value.at(left), is_many, is_outer)
                        self._read(value.at(right), is_many, is_outer)
                    case _:
                        self.forms.update([_form(value)] if is_outer else ())
                        self.mentions.append(
                            Mention(value, name if isinstance(name, str) else "", is_many)
                        )

    def _generic(self, base: Snippet, items: list[Snippet], is_many: bool, is_outer: bool) -> None:
        value = self._reader.value(base)
        form = _form(value) or self._reader.names.known_as(value).rpartition(".")[2].lower()
        if is_outer:
            self.forms.add(form)
        if form == "annotated":
            items, metadata = items[:1], items[1:]
            if is_outer:
                self.bare, self.metadata = items[0], metadata + self.metadata
        elif form in _NOT_HELD:
            return
        elif form not in _WRAPPERS:
            if form not in _COLLECTIONS:
                self._read(base, is_many, is_outer)
            is_many, is_outer = is_many or form in _COLLECTIONS, False
        for item in items:
            self._read(item, is_many, is_outer)


def _form(value: Value) -> str:
    return value.name.rpartition(".")[2].lower() if isinstance(value, External) else ""


def plain_type(written: str) -> str:
    """An annotation's text without `Annotated` or `Mapped` around it, or their metadata."""
    while True:
        form, bracket, rest = written.partition("[")
        form = form.rpartition(".")[2]
        if not bracket or form not in ("Annotated", "Mapped"):
            is_quoted = written[:1] in ("'", '"') and written.count(written[0]) == 2
            return written[1:-1] if is_quoted and written[-1] == written[0] else written
        depth = 0
        for position, character in enumerate(rest):
            depth += (character in "[({") - (character in "])}")
            if depth < 0 or (character == "," and not depth):
                rest = rest[:position]
                break
        written = rest.strip()
