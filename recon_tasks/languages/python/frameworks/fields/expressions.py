"""The fields that Django's query expressions name: `Q`, `F`, aggregates and the like. Internal."""

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.fields.schema import Model, Schema
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames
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
        self._file, self._part = file, part
        self._source, self._line, self._model = part.id(source), line, model
        self._seen: set[tuple[int, bool]] = set()  # slots, which branches may share

    def _add(self, written: str, *, is_query: bool) -> None:
        names, model, source = self._file.names, self._model, self._source
        key = "django path", model, written, is_query
        for id in names.lookups.cached(key, _ids, names, model, written, is_query) or ():
            if id != source:
                self._part.edge(source, "uses", id, self._line)

    def path(self, written: str) -> None:
        """A name in a query, which may start with a sign for its order or its kind of search."""
        self._add(written.lstrip("-^=@$"), is_query=True)

    def attributes(self, written: str) -> None:
        self._add(written.lstrip("-"), is_query=False)

    def lookups(self, call: Made, *others: str) -> None:
        """The arguments of `filter` or `Q`. `others` are keywords that name no field."""
        for argument in call.call.arguments:
            self._value(call, argument)
        for name, value in call.call.keywords:
            if name == "**":
                self.keys(call.snippet.at(value))
            elif name not in others:
                self.path(name)
                self._value(call, value)

    def _value(self, call: Made, argument: facts.Term) -> None:
        is_slot = type(argument) is int and not call.snippet.bound
        if not is_slot or type(self._file.frame.expression(argument)) in _MAY_BE_EXPRESSIONS:
            self.expression(call.snippet.at(argument), names=False)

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
        written = file.opened(snippet).term
        if not names and type(written) not in _MAY_BE_EXPRESSIONS:
            return
        if type(snippet.term) is int:
            self._seen.add((snippet.term, names))
        if type(written) is facts.Literal:
            self._name(written)
            return
        with file.limits as within_limits:
            for value in file.options(snippet) if within_limits else ():
                if type(value) is Made:
                    self._call(value)
                elif type(value) is Snippet:
                    self._operation(value, names=names)

    def _name(self, constant: facts.Literal) -> None:
        if constant.type == "str" and type(constant.value) is str:
            self.path(constant.value)

    def _operation(self, value: Snippet, *, names: bool) -> None:
        file, term = self._file, value.term
        if type(term) is facts.Display and term.type in ("list", "tuple", "set"):
            for item in term.items:
                self.expression(value.at(item), names=names)
        elif type(term) is facts.Literal and names:
            self._name(term)
        elif type(term) is facts.Format and names:
            for written in texts(file, value):
                self.path(written if UNKNOWN not in written.partition("__")[0] else "")
        elif type(term) is facts.Binary:
            right = value.at(term.right)
            is_list = names and term.operator == "+" and file.display(right) is not None
            self.expression(value.at(term.left), names=is_list)
            self.expression(right, names=is_list)
        elif type(term) is facts.Derived:
            self.expression(value.at(term.base), names=names)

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


def _ids(names: ResolvedNames, model: Model, written: str, is_query: bool) -> list[str]:
    schema = Schema(names)
    steps = schema.path(model, written) if is_query else schema.attributes(model, written)
    return [step.member.id for step in steps]


_MAY_BE_EXPRESSIONS = frozenset((
    facts.Call, facts.Binary, facts.Derived, facts.Either, facts.Display, facts.Var, facts.Typed,
    facts.Import, str,
))  # fmt: skip
