"""The fields that the options of Django's classes name. Internal.

These are a model's own `Meta`, that of a serializer, form, filter set or factory, and the lists of
an admin or a generic view. The edge starts at the class, since that is what other code uses.
"""

from collections.abc import Iterator

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.entities.models import members
from recon_tasks.languages.python.frameworks.fields.expressions import Mentions
from recon_tasks.languages.python.frameworks.fields.roles import is_model
from recon_tasks.languages.python.frameworks.fields.schema import Schema
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Snippet
from recon_tasks.languages.python.linking.values import Class, Function, Variable

_OF_MODELS = (
    "ordering", "unique_together", "index_together", "indexes", "constraints", "get_latest_by",
    "order_with_respect_to",
)  # fmt: skip
_OF_META = (
    "fields", "exclude", "read_only_fields", "extra_kwargs", "widgets", "labels", "help_texts",
    "field_classes", "localized_fields", "fields_optional", "django_get_or_create",
)  # fmt: skip
_OF_QUERIES = (
    "ordering", "ordering_fields", "search_fields", "filterset_fields", "list_filter",
    "list_select_related", "date_hierarchy", "lookup_field", "slug_field", "date_field",
)  # fmt: skip
_OF_FORMS = (
    "list_display", "list_display_links", "list_editable", "fields", "exclude", "readonly_fields",
    "raw_id_fields", "autocomplete_fields", "filter_horizontal", "filter_vertical", "sortable_by",
    "radio_fields", "prepopulated_fields", "fk_name",
)  # fmt: skip


def link(file: File, found: Findings) -> None:
    schema, resolver = Schema(file.names), file.names.resolver
    registered = dict(_registrations(file))
    for definition in file.definitions.values():
        if definition.kind != "class" or not definition.signature:
            continue
        cls = Class(file.path, definition.name)
        has_meta = f"{cls.name}.Meta" in file.definitions
        if is_model(resolver, cls):
            if has_meta:
                _Options(file, found, cls, cls).of_model()
        elif model := registered.get(cls) or schema.served_by(cls):
            _Options(file, found, cls, model).of_view()
        elif has_meta and (model := schema.described_by(cls)) and is_model(resolver, model):
            _Options(file, found, cls, model).of_meta()


def _registrations(file: File) -> Iterator[tuple[Class, Class]]:
    """Each admin and model of `admin.site.register(Book, BookAdmin)`."""
    for site, call in file.calls("register"):
        model, admin = file.value(call.argument(0)), file.value(call.argument(1, "admin_class"))
        if site.is_decorator or not (isinstance(model, Class) and isinstance(admin, Class)):
            continue
        if is_model(file.names.resolver, model):
            yield admin, model


class _Options:
    """One class of the file, and the model that it is about."""

    def __init__(self, file: File, found: Findings, cls: Class, model: Class) -> None:
        self._file, self._part, self._cls, self._model = file, found.part, cls, model
        self._meta = Class(cls.path, f"{cls.name}.Meta")

    def _at(self, owner: Class, name: str) -> Mentions:
        line = self._file.line_of(owner, name)
        return Mentions(self._file, self._part, self._cls.name, line, self._model)

    def _options(self, cls: Class, names: tuple[str, ...]) -> list[tuple[str, Snippet | None]]:
        """What a class or its ancestors assign to those of the names that they have."""
        file = self._file
        owners = [it for it in file.names.ancestors(cls) if type(it) is Class]
        assigned = set().union(*map(file.names.fields, owners))
        return [(name, file.attribute(cls, name)) for name in names if name in assigned]

    def of_model(self) -> None:
        assigned = self._file.names.fields(self._meta)
        for name in _OF_MODELS:
            if name in assigned:
                self._at(self._meta, name).expression(self._file.own(self._meta, name))

    def of_view(self) -> None:
        """A view or an admin, whose lists may also name its own methods."""
        file, cls = self._file, self._cls
        for name, snippet in self._options(cls, _OF_QUERIES):
            for written in self._names(snippet):
                self._at(cls, name).path(written)
        lists = self._options(cls, _OF_FORMS)
        for name, snippet in self._options(cls, ("fieldsets", "add_fieldsets")):
            for fieldset in file.items(snippet):
                lists += [(name, file.mapping(it).get("fields")) for it in file.items(fieldset)[1:]]
        for name, snippet in lists:
            for written in self._names(snippet):
                method = file.names.in_class(cls, written)
                if isinstance(method, Function) and not file.names.known_as(method):
                    self._part.edge(cls.id, "uses", method.id, file.line_of(cls, name))
                else:
                    self._at(cls, name).attributes(written)

    def of_meta(self) -> None:
        file, meta = self._file, self._meta
        packages = {name.partition(".")[0] for name in file.known_as(self._cls)}
        is_filter = "django_filters" in packages
        declared = {name: owner for owner, name in members(file, self._cls)}
        elsewhere = {name for name, owner in declared.items() if self._declared(owner, name)}
        for name, snippet in self._options(meta, _OF_META):
            mentions = self._at(meta, name)
            for written in self._names(snippet):
                if written not in elsewhere:
                    (mentions.path if is_filter else mentions.attributes)(written)
        fields, exclude = file.attribute(meta, "fields"), file.attribute(meta, "exclude")
        if file.string(fields) == "__all__" or (exclude and not fields):
            mentions = self._at(meta, "fields" if fields else "exclude")
            for _, name in members(file, self._model):
                if name not in elsewhere:
                    mentions.path(name)
        for name in declared if is_filter or "factory" in packages else ():
            if name not in elsewhere and not name.startswith("_"):
                self._at(self._cls, name).path(name)

    def _declared(self, owner: Class, name: str) -> bool:
        """Read a field of a serializer or filter. True if it does not stand for its own name."""
        file = self._file
        made = file.made(file.assigned(Variable(owner.path, f"{owner.name}.{name}")))
        if made is None:
            return False
        if source := made.keyword("source"):
            self._at(self._cls, name).attributes(file.string(source) or "")
        elif field_name := made.keyword("field_name"):
            self._at(self._cls, name).path(file.string(field_name) or "")
        elif file.is_a(made.callee, "rest_framework.SerializerMethodField"):
            written = file.string(made.argument(0, "method_name")) or f"get_{name}"
            if isinstance(method := file.names.in_class(self._cls, written), Function):
                self._part.edge(self._cls.id, "uses", method.id, file.line_of(self._cls, name))
        else:
            return made.keyword("method") is not None
        return True

    def _names(self, snippet: Snippet | None) -> list[str]:
        """A string, or those in a list at any depth. Of a dict, the keys."""
        file = self._file
        if snippet is None or snippet.term is None:
            return []
        if type(term := file.opened(snippet).term) is facts.Literal:
            return [term.value] if term.value and isinstance(term.value, str) else []
        with file.limits as within_limits:
            if not within_limits:
                return []
            if (written := file.string(snippet)) is not None:
                return [written] if written else []
            return [name for item in file.items(snippet) for name in self._names(item)]
