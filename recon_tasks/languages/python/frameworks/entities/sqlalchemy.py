"""SQLAlchemy's declarative models in both styles, Flask-SQLAlchemy and SQLModel. Internal."""

import re

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.entities.kinds import framework_of
from recon_tasks.languages.python.frameworks.entities.models import (
    MANY_TO_MANY,
    MANY_TO_ONE,
    ONE_TO_MANY,
    ONE_TO_ONE,
    ForeignKey,
    Model,
    Reference,
    field,
    members,
)
from recon_tasks.languages.python.frameworks.entities.records import declared_fields, held_models
from recon_tasks.languages.python.frameworks.reading.annotations import Annotation, plain_type
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.reading.strings import spelling, text
from recon_tasks.languages.python.frameworks.reading.values import (
    Instance,
    Made,
    Member,
    Snippet,
    Value,
)
from recon_tasks.languages.python.linking.values import Class, Function, Variable
from recon_tasks.model import UNKNOWN

_PACKAGES = ("sqlalchemy.", "sqlmodel.", "flask_sqlalchemy.")
_COLUMNS = ("Column", "mapped_column", "Field", "column_property")
_RELATIONS = ("relationship", "Relationship", "relation", "dynamic_loader")
_MOST_WRAPPERS = 5  # around a column's type, as in `JSON().with_variant(...)`
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])")


def _name(reader: Reader, value: Value) -> str:
    """The last name of something from SQLAlchemy, which may be reached as `db.Column`."""
    found = [it.rpartition(".")[2] for it in reader.known_as(value) if it.startswith(_PACKAGES)]
    return min(found, default="")


def _call(reader: Reader, snippet: Snippet | None, *names: str) -> Made | None:
    made = reader.made(snippet)
    if made and _name(reader, made.callee) == "deferred":
        made = reader.made(made.argument(0))
    return made if made and _name(reader, made.callee) in names else None


def describe(reader: Reader, cls: Class, framework: str) -> Model | None:
    model = Model(framework, _table(reader, cls, framework))
    for name, (owner, symbol) in _attributes(reader, cls, framework).items():
        annotation = Annotation(
            reader, Snippet(owner.path, symbol.annotation) if symbol.written else None
        )
        snippets = [Snippet(owner.path, symbol.value), *annotation.metadata]
        calls = [
            made for snippet in snippets if (made := _call(reader, snippet, *_COLUMNS, *_RELATIONS))
        ]
        is_mapped = not annotation.forms.isdisjoint(("mapped", "dynamicmapped", "writeonlymapped"))
        if not calls and not is_mapped and framework != "sqlmodel":
            continue
        type = plain_type(symbol.written)
        if calls and _name(reader, calls[0].callee) in _RELATIONS:
            reference = _relationship(reader, name, calls[0], annotation)
            model.references.append(reference)
            type = type or reference.target.rpartition(":")[2]
        else:
            type = type or _column_type(reader, calls[0] if calls else None)
            model.keys += [key for call in calls for key in _foreign_keys(reader, name, call)]
            if symbol.written:
                model.references += held_models(
                    reader, name, Snippet(owner.path, symbol.annotation)
                )
        model.fields.append(field(name, type, owner, cls))
    model.keys += _constraints(reader, cls)
    for key in model.keys:
        if key.table:
            multiplicity = ONE_TO_ONE if key.is_unique else MANY_TO_ONE
            topic = f"table {key.table}"
            model.references.append(
                Reference(key.field, key.table, multiplicity, topic, is_column=True)
            )
    model.topics = [f"mapped class {cls.name.rpartition('.')[2]}"]
    if model.table and _owns_table(reader, cls, framework):
        model.topics.append(f"table {model.table}")
    is_base = framework == "sqlalchemy" and not model.fields and not model.table
    return None if is_base else model


def _attributes(
    reader: Reader, cls: Class, framework: str
) -> dict[str, tuple[Class, facts.Symbol]]:
    if framework == "sqlmodel":
        return declared_fields(reader, cls)
    found = {}
    for owner, name in members(reader, cls):
        symbol = reader.names.symbol(owner.path, f"{owner.name}.{name}")
        if symbol.function:  # `declared_attr`
            returned = reader.names.returned(owner.path, f"{owner.name}.{name}").term
            annotation = symbol.function.returns
            written = spelling(reader, Snippet(owner.path, annotation)) if annotation else ""
            symbol = facts.Symbol(value=returned, annotation=annotation, written=written)
        if not name.startswith("__"):
            found[name] = owner, symbol
    return found


def _is_table(reader: Reader, cls: Class, framework: str) -> bool:
    if framework == "sqlmodel":
        header = reader.names.symbol(cls.path, cls.name).cls
        table = dict(header.keywords if header else ()).get("table")
        return bool(reader.constant(Snippet(cls.path, table)))
    return not reader.constant(reader.own(cls, "__abstract__"))


def _owns_table(reader: Reader, cls: Class, framework: str) -> bool:
    """Whether it is not just another class in its base's table."""
    table = _table(reader, cls, framework)
    bases = [it for it in reader.names.ancestors(cls)[1:] if isinstance(it, Class)]
    return all(
        framework_of(reader, it) != framework or _table(reader, it, framework) != table
        for it in bases
    )


def _table(reader: Reader, cls: Class, framework: str) -> str | None:
    if not _is_table(reader, cls, framework):
        return None
    name, stated = cls.name.rpartition(".")[2], reader.names.in_class(cls, "__tablename__")
    if made := _call(reader, reader.own(cls, "__table__"), "Table"):
        table = text(reader, made.argument(0))
    elif isinstance(stated, Variable):
        table = text(reader, reader.assigned(stated))
    elif isinstance(stated, Function):
        table = _computed_table(reader, stated, name)
    elif framework == "sqlmodel":
        table = name.lower()
    elif reader.is_a(cls, "flask_sqlalchemy.SQLAlchemy().Model"):
        table = _WORD_START.sub("_", _first_table(reader, cls).name.rpartition(".")[2]).lower()
    else:
        return None
    return None if UNKNOWN in table else table


def _first_table(reader: Reader, cls: Class) -> Class:
    """Flask-SQLAlchemy names a table after the nearest model that has a primary key of its own."""
    for it in reader.names.ancestors(cls):
        if (
            isinstance(it, Class)
            and framework_of(reader, it)
            and _is_table(reader, it, "sqlalchemy")
        ):
            cls = it
            columns = [
                _call(reader, reader.own(it, name), *_COLUMNS) for name in reader.names.fields(it)
            ]
            if any(column and column.keyword("primary_key") for column in columns):
                break
    return cls


def _computed_table(reader: Reader, function: Function, name: str) -> str:
    """Only the usual `cls.__name__.lower()` is understood."""
    value = reader.value(reader.names.returned(function.path, function.name))
    is_lowered = isinstance(value, Made) and value.method == "lower"
    match value.callee if isinstance(value, Made) and is_lowered else Member(value, ""):
        case Member(Member(Class() | Instance(), "__name__")):
            return name.lower() if is_lowered else name
    return UNKNOWN


def _column_type(reader: Reader, column: Made | None) -> str:
    for argument in column.arguments if column else ():
        value = reader.value(argument)
        for _ in range(_MOST_WRAPPERS):
            if isinstance(value, Made) and value.method in ("with_variant", "as_mutable"):
                is_variant = value.method == "with_variant"
                value = reader.value(value.receiver if is_variant else value.argument(0))
        value = value.callee if isinstance(value, Made) else value
        name = value.name if isinstance(value, Member) else reader.names.qualname(value)
        if name and not name.endswith(("ForeignKey", "Constraint", "Sequence")):
            return name.rpartition(".")[2]
    return ""


def _foreign_keys(reader: Reader, name: str, column: Made) -> list[ForeignKey]:
    column = _call(reader, column.keyword("sa_column"), "Column") or column
    keys = [_call(reader, argument, "ForeignKey") for argument in column.arguments]
    targets = [key.argument(0, "column") for key in keys if key] + [column.keyword("foreign_key")]
    is_unique = bool(reader.constant(column.keyword("unique")))
    return [ForeignKey(name, _table_of(reader, it), is_unique) for it in targets if it]


def _constraints(reader: Reader, cls: Class) -> list[ForeignKey]:
    """The foreign keys in `__table_args__`, each under its first column."""
    keys = []
    for item in reader.items(reader.own(cls, "__table_args__")):
        if made := _call(reader, item, "ForeignKeyConstraint"):
            columns = reader.items(made.argument(0, "columns"))
            targets = reader.items(made.argument(1, "refcolumns"))
            if columns and targets:
                column = reader.head(columns[0])
                name = column.name if isinstance(column, Variable) else ""
                name = reader.string(columns[0]) or name.rpartition(".")[2]
                keys += [ForeignKey(name, _table_of(reader, targets[0]))] if name else []
    return keys


def _table_of(reader: Reader, column: Snippet) -> str:
    """The table in `"schema.table.column"` or `User.id`."""
    if isinstance(attribute := column.term, facts.Attribute):
        owner = reader.value(column.at(attribute.base))
        if isinstance(owner, Class) and (framework := framework_of(reader, owner)) in (
            "sqlalchemy",
            "sqlmodel",
        ):
            return _table(reader, owner, framework) or ""
    table = text(reader, column).rpartition(".")[0].rpartition(".")[2]
    return "" if UNKNOWN in table else table


def _relationship(reader: Reader, name: str, call: Made, annotation: Annotation) -> Reference:
    extra = reader.mapping(call.keyword("sa_relationship_kwargs"))

    def option(*names: str) -> Snippet | None:
        return call.keyword(*names) or extra.get(names[0])

    named = call.argument(0, "argument")
    target, written = reader.value(named), reader.string(named)
    if annotation.mentions and not isinstance(target, Class) and not written:
        target, written, _ = annotation.mentions[-1]
    if isinstance(target, Class):
        reference = Reference(name, target.id)
        written = target.name
    else:
        reference = Reference(name, written := written or spelling(reader, named))
    reference.topic = f"mapped class {written.rpartition('.')[2]}"
    uselist = reader.constant(option("uselist"))
    reference.is_scalar = uselist is False or bool(
        annotation.mentions and not annotation.is_collection
    )
    backref = _call(reader, option("backref"), "backref")
    reference.has_scalar_back = bool(
        backref and reader.constant(backref.keyword("uselist")) is False
    )
    reference.back = reader.string(option("back_populates")) or ""
    reference.says_one = uselist is False
    if option("secondary", "link_model") or call.argument(1):
        reference.multiplicity = MANY_TO_ONE if reference.is_scalar else MANY_TO_MANY
    elif annotation.is_collection or uselist or _name(reader, call.callee) == "dynamic_loader":
        reference.multiplicity = ONE_TO_MANY
    elif option("remote_side"):
        reference.multiplicity = MANY_TO_ONE
    return reference
