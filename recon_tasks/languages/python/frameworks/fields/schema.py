"""What a name means on a Django model, and which model a class is about. Internal."""

from typing import NamedTuple

from recon_tasks.languages.lookups import Group, Lookups
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.entities import django
from recon_tasks.languages.python.frameworks.entities.kinds import framework_of
from recon_tasks.languages.python.frameworks.entities.models import MANY_TO_MANY, ONE_TO_ONE
from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.reading.settings import setting
from recon_tasks.languages.python.frameworks.reading.values import Made, Member, Snippet, Value
from recon_tasks.languages.python.linking.values import Class, External, Function, Variable
from recon_tasks.model import SEPARATOR

Model = Class | External

_LOOKUPS = frozenset((
    "pk", "id", "exact", "iexact", "in", "isnull", "gt", "gte", "lt", "lte", "range", "contains",
    "icontains", "startswith", "istartswith", "endswith", "iendswith", "regex", "iregex",
))  # fmt: skip
_AUTH = {f"auth.{it}": f"django.contrib.auth.models.{it}" for it in ("User", "Group", "Permission")}
_OF_USERS = ("user", "auth_user_model", "get_user_model")
_ADMINS = ("django.ModelAdmin", "django.TabularInline", "django.StackedInline")
_WITH_QUERYSETS = (*_ADMINS, "django_filters.FilterSet")
_OWNERS_OF_VIEWS = ("django.", "rest_framework.")


class Step(NamedTuple):
    """One name of a path such as `author__name`."""

    member: Variable | Function
    model: Model | None = None  # where a relation leads
    is_many: bool = False


_Accessors = dict[tuple[str, bool], Step]
"""Relations by their name on their target, and whether it is a query that uses that name."""


class Schema:
    """Each answer is cached with its lookups, so an object of this class holds nothing."""

    def __init__(self, names: ResolvedNames) -> None:
        self._names, self._lookups = names, names.lookups

    def is_model(self, cls: Class) -> bool:
        return framework_of(Reader(self._names), Class(cls.path, cls.name)) == "django"

    def path(self, model: Model, written: str) -> list[Step]:
        """The fields along a query's `author__name__icontains`, as far as they are known."""
        return self._follow(model, written.split("__"), is_query=True)

    def attributes(self, model: Model, written: str) -> list[Step]:
        """The same for attributes of an instance, with dots or `__` between them."""
        return self._follow(model, written.replace("__", ".").split("."), is_query=False)

    def attribute(self, model: Model, name: str) -> Step | None:
        return self._step(model, name, is_query=False)

    def _follow(self, model: Model | None, names: list[str], *, is_query: bool) -> list[Step]:
        steps = []
        for name in names:
            step = self._step(model, name, is_query=is_query) if model else None
            if step is None:
                break
            steps.append(step)
            model = step.model
        return steps

    def _step(self, model: Model, name: str, *, is_query: bool) -> Step | None:
        key = "django step", model, name, is_query
        return self._lookups.cached(key, self._read_step, model, name, is_query)

    def _read_step(self, model: Model, name: str, is_query: bool) -> Step | None:
        if isinstance(model, Class):
            member = self._names.in_class(model, name)
            if isinstance(member, Variable) and (step := self._field(model, member)):
                return step
            if isinstance(member, Variable | Function) and not is_query:
                return Step(member) if self._names.id_of(member) else None
            column = self._names.in_class(model, name[:-3]) if name.endswith("_id") else None
            if isinstance(column, Variable) and self._field(model, column):
                return Step(column)
        if name in _LOOKUPS or not name.isidentifier():
            return None
        # Django refuses two relations of one name, so one in the model's own file settles it.
        for is_near in (True, False):
            key = "django reverse", model, is_near
            found = self._lookups.cached(key, self._reverse, model, is_near) or {}
            if step := found.get((name, is_query)):
                return step
        return None

    def _field(self, model: Class, member: Variable) -> Step | None:
        reader = Reader(self._names)
        made = reader.made(reader.assigned(member))
        kind, multiplicity = django.field_class(reader, made.callee) if made else ("", "")
        if made is None or not multiplicity:
            return Step(member) if kind else None
        owner = Class(member.path, member.name.rpartition(".")[0])
        home = model if django.is_abstract(reader, owner) else owner
        return Step(member, self._target(reader, made, home), multiplicity == MANY_TO_MANY)

    def _target(self, reader: Reader, relation: Made, home: Class) -> Model | None:
        reference = django.reference(reader, "", relation, "", home)
        path, is_id, name = reference.target.partition(SEPARATOR)
        if is_id:
            return Class(path, name)
        if reference.topic:
            return self.model_named(reference.target, home)
        target = reader.value(relation.argument(0, "to"))
        return target if isinstance(target, External) else None

    def model_named(self, written: str, near: Class) -> Model | None:
        """The one model called `app.Model`, or `Model` in the app of `near`."""
        reader = Reader(self._names)
        label, _, name = written.rpartition(".")
        label = label or django.label_of(reader, near)
        found = [
            cls
            for path in self._declaring(name)
            if self._names.symbol(path, name).cls and self.is_model(cls := Class(path, name))
            if django.label_of(reader, cls) == label and not django.is_abstract(reader, cls)
        ]
        if not found and written in _AUTH:
            return External(_AUTH[written])
        return found[0] if len(found) == 1 else None

    def user_model(self) -> Class | None:
        """The project's own model that `AUTH_USER_MODEL` names."""
        reader = Reader(self._names)
        written = reader.string(setting(reader, "", "AUTH_USER_MODEL")) or ""
        model = self.model_named(written, Class("", "")) if "." in written else None
        return model if isinstance(model, Class) else None

    def _declaring(self, key: str) -> list[str]:
        group = self._lookups.cached("django model files", _model_files, self._lookups)
        return list(group.declaring(self._lookups, key)) if group else []

    def _reverse(self, model: Model, is_near: bool) -> _Accessors:
        """The relations that lead to a model: from its own files, or else from any."""
        lineage: list[Model] = self._names.ancestors(model) if isinstance(model, Class) else [model]
        words = [it.name.rpartition(".")[2].lower() for it in lineage if isinstance(it, Class)]
        words = words or [lineage[0].name.rpartition(".")[2].lower()]
        if any(it.name.endswith(("User", "AbstractBaseUser")) for it in lineage):
            words += _OF_USERS
        own = list(dict.fromkeys(it.path for it in lineage if isinstance(it, Class)))
        found: _Accessors = {}
        for word in dict.fromkeys([*words, "self"] if is_near else words):
            if is_near:
                by_target = self._relations(word, own, lineage)
            else:  # read once, however many models have this name
                by_target = self._lookups.cached(("django to", word), self._all_to, word) or {}
            for target in reversed(lineage):
                found |= by_target.get(target, {})
        return found

    def _all_to(self, word: str) -> dict[Model | None, _Accessors]:
        return self._relations(word, self._declaring(facts.MADE_FROM + word), [])

    def _relations(
        self, word: str, paths: list[str], lineage: list[Model]
    ) -> dict[Model | None, _Accessors]:
        """Those that some files make from a name, by their target.

        One that an abstract class in `lineage` declares belongs to the first of them.
        """
        reader = Reader(self._names)
        found: dict[Model | None, _Accessors] = {}
        for path in paths:
            for name in self._lookups.declared(path, facts.MADE_FROM + word) or ():
                member, owner = Variable(path, name), Class(path, name.rpartition(".")[0])
                made = reader.made(reader.assigned(member))
                multiplicity = django.field_class(reader, made.callee)[1] if made else ""
                if not (made and multiplicity):
                    continue
                is_abstract, is_many = django.is_abstract(reader, owner), multiplicity != ONE_TO_ONE
                heir = lineage[0] if is_abstract and owner in lineage else owner
                home = heir if isinstance(heir, Class) else owner
                step = Step(member, None if is_abstract and home == owner else home, is_many)
                accessor, query = _reverse_names(reader, made, home, is_many)
                accessors = found.setdefault(self._target(reader, made, home), {})
                accessors |= {(accessor, False): step, (query, True): step}
        return found

    def served_by(self, cls: Class) -> Class | None:
        """The model of a view or an admin: its `queryset`, its `model`, or its registration."""
        key = "django served", cls.path, cls.name
        return self._lookups.cached(key, self._read_served, Class(cls.path, cls.name))

    def _read_served(self, cls: Class) -> Class | None:
        reader = Reader(self._names)
        if not any(it.startswith(_OWNERS_OF_VIEWS) for it in reader.inherited(cls)):
            return None
        header = self._names.symbol(cls.path, cls.name).cls
        calls = [reader.made(Snippet(cls.path, it)) for it in header.decorators] if header else []
        for made in calls:
            if made and reader.is_a(made.callee, "django.register") and len(made.arguments) == 1:
                return self._model_in(reader, reader.value(made.argument(0)))
        for name in ("queryset", "model"):
            if model := self._model_in(reader, reader.value(reader.attribute(cls, name))):
                return model
        return None

    def described_by(self, cls: Class) -> Class | None:
        """The model in the `Meta` of a serializer, form, filter set or factory."""
        reader = Reader(self._names)
        snippet = reader.attribute(self._names.in_class(cls, "Meta"), "model")
        if "." in (written := reader.string(snippet) or ""):
            named = self.model_named(written, cls)
            return named if isinstance(named, Class) else None
        model = reader.value(snippet)
        return model if isinstance(model, Class) else None

    def handed_to(self, cls: Class, method: str, *, is_one: bool) -> Class | None:
        """The model of the queryset, or the object, that a framework passes to a method."""
        reader = Reader(self._names)
        if is_one and reader.is_a(cls, "rest_framework.ModelSerializer"):
            is_called = method in ("update", "to_representation") or method.startswith("get_")
            return self.described_by(cls) if is_called else None
        if method == "filter" and not is_one and any(map(_is_filter, reader.known_as(cls))):
            return self._filtered_by(reader, cls)
        if method.startswith("_") or not reader.is_a(
            cls, *(_ADMINS if is_one else _WITH_QUERYSETS)
        ):
            return None
        return self.served_by(cls) or self.described_by(cls)

    def _filtered_by(self, reader: Reader, cls: Class) -> Class | None:
        """The one model of the filter sets that use a filter and share its file."""
        models = {
            self.described_by(owner)
            for owner in self._names.classes_in(cls.path)
            if reader.is_a(owner, "django_filters.FilterSet")
            for name in self._names.fields(owner)
            if (made := reader.made(reader.own(owner, name))) and made.callee == cls
        }
        return models.pop() if len(models) == 1 else None

    def _model_in(self, reader: Reader, value: Value) -> Class | None:
        """A model, or that of a query such as `Book.objects.filter(...).distinct()`."""
        while isinstance(value, Made | Member):
            if isinstance(value, Member):
                value = value.owner
            elif value.receiver is None:
                return None
            else:
                receiver = value.receiver
                value = reader.value(receiver)
                if isinstance(receiver.term, facts.Attribute):  # a manager
                    value = reader.value(receiver.at(receiver.term.base))
        return value if isinstance(value, Class) and self.is_model(value) else None


def _is_filter(known: str) -> bool:
    return known.startswith("django_filters.") and known.endswith("Filter")


def _reverse_names(reader: Reader, relation: Made, owner: Class, is_many: bool) -> tuple[str, str]:
    """What a relation is called on its target: as an attribute, and in a query."""
    name = owner.name.rpartition(".")[2].lower()

    def stated(snippet: Snippet | None) -> str:
        written = (reader.string(snippet) or "?") if snippet else ""
        label = django.label_of(reader, owner) if "%(app_label)s" in written else ""
        written = written.replace("%(class)s", name).replace("%(model_name)s", name)
        return written.replace("%(app_label)s", label)

    related = stated(relation.keyword("related_name")) or stated(
        reader.attribute(reader.names.in_class(owner, "Meta"), "default_related_name")
    )
    query = stated(relation.keyword("related_query_name")) or related or name
    return related or (f"{name}_set" if is_many else name), query


def _model_files(lookups: Lookups) -> Group:
    """Where Django looks for an app's models."""
    paths = list(lookups.named("models.py"))
    for path in lookups.named("__init__.py"):
        if f"/{path}".endswith("/models/__init__.py"):
            paths += lookups.files_in(path.rpartition("/")[0])
    return Group(paths)
