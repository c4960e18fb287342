"""The fields that Django's query expressions name: `Q`, `F`, aggregates and the like. Internal."""

from collections.abc import Iterable

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.fields.schema import Model, Schema, Step
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet
from recon_tasks.languages.python.linking.values import Class, External
from recon_tasks.model import UNKNOWN

_OF_ONE_NAME = frozenset(("Extract", "Trunc", "Collate", "StringAgg", "Cast", "FilteredRelation"))
_OF_NO_NAME = frozenset(("Value", "RawSQL", "OuterRef", "Subquery", "Exists", "SearchQuery"))
_NAMING_KEYWORDS = ("then", "default", "order_by", "ordering", "partition_by", "expression")
_OF_OPTIONS = ("fields", "include")  # of an index or a constraint


class Mentions:
    """Adds the edges of one place in a file to the fields of one model."""

    def __init__(self, file: File, part: Builder, source: str, line: int, model: Model) -> None:
        self._file, self._part, self._schema = file, part, Schema(file.names)
        self._source, self._line, self._model = part.id(source), line, model
        self._seen: set[tuple[int, bool]] = set()  # slots, which branches may share

    def add(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step.member.id != self._source:
                self._part.edge(self._source, "uses", step.member.id, self._line)

    def path(self, written: str) -> None:
        """A name in a query, which may start with a sign for its order or its kind of search."""
        self.add(self._schema.path(self._model, written.lstrip("-^=@$")))

    def attributes(self, written: str) -> None:
        self.add(self._schema.attributes(self._model, written.lstrip("-")))

    def lookups(self, call: Made, *others: str) -> None:
        """The arguments of `filter` or `Q`. `others` are keywords that name no field."""
        for argument in call.arguments:
            self.expression(argument, names=False)
        for name, value in call.call.keywords:
            if name == "**":
                self.keys(call.snippet.at(value))
            elif name not in others:
                self.path(name)
                self.expression(call.snippet.at(value), names=False)

    def keys(self, mapping: Snippet | None) -> None:
        for key, value in self._file.mapping(mapping).items():
            if isinstance(key, str):
                self.path(key)
                self.expression(value, names=False)

    def expression(self, snippet: Snippet | None, *, names: bool = True) -> None:
        """With `names`, a string in this place is the name of a field, and not a value."""
        file = self._file
        if snippet is None or (type(snippet.term) is int and (snippet.term, names) in self._seen):
            return
        if not names and not isinstance(file.opened(snippet).term, _MAY_BE_EXPRESSIONS):
            return
        if type(snippet.term) is int:
            self._seen.add((snippet.term, names))
        with file.limits as within_limits:
            for value in file.options(snippet) if within_limits else ():
                match value:
                    case Made():
                        self._call(value)
                    case Snippet(term=facts.Literal("str", str(written))) if names:
                        self.path(written)
                    case Snippet(term=facts.Format()) if names:
                        for written in texts(file, value):
                            self.path(written if UNKNOWN not in written.partition("__")[0] else "")
                    case Snippet(term=facts.Binary(operator, left, right)):
                        is_list = (
                            names and operator == "+" and file.display(value.at(right)) is not None
                        )
                        self.expression(value.at(left), names=is_list)
                        self.expression(value.at(right), names=is_list)
                    case Snippet(term=facts.Display("list" | "tuple" | "set", items)):
                        for item in items:
                            self.expression(value.at(item), names=names)
                    case Snippet(term=facts.Derived(_, base)):
                        self.expression(value.at(base), names=names)

    def _call(self, call: Made) -> None:
        file = self._file
        if call.method in ("asc", "desc"):
            return self.expression(call.receiver, names=False)
        if not isinstance(call.callee, Class | External):
            return None
        qualname = file.names.qualname(call.callee)
        package, name = qualname.partition(".")[0], qualname.rpartition(".")[2]
        is_class = name[:1].isupper() and not call.method.islower()
        if package != "django" or not is_class or name in _OF_NO_NAME or name.endswith("Field"):
            return None
        if not qualname.startswith(("django.db.models.", "django.contrib.postgres.")):
            return None
        if name in ("Q", "When"):
            self.lookups(call, "then", "condition", "_connector", "_negated")
            self.expression(call.keyword("condition"), names=False)
            return self.expression(call.keyword("then"))
        if name == "Prefetch":
            return self.attributes(file.string(call.argument(0, "lookup")) or "")
        for position, argument in enumerate(call.arguments):
            self.expression(argument, names=not (position and name in _OF_ONE_NAME))
        for keyword, value in call.call.keywords:
            names = keyword in _OF_OPTIONS or keyword in _NAMING_KEYWORDS
            is_value = keyword == "default" and name != "Case"
            self.expression(call.snippet.at(value), names=names and not is_value)
        return None


_MAY_BE_EXPRESSIONS = (
    facts.Call, facts.Binary, facts.Derived, facts.Either, facts.Display, facts.Var, facts.Typed,
    facts.Import, str,
)  # fmt: skip
