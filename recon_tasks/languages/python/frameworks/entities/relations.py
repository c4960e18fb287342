"""Which classes of a file are entities, and where their relations lead. Internal.

An ORM finds a relation's target by name among all its models. So each model is noted under its
names, and a class with such a relation waits for `compose`, which can read those notes.
"""

from itertools import takewhile

from msgspec import Struct
from msgspec.msgpack import Decoder, decode, encode

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python.frameworks.entities.kinds import framework_of, may_be_model
from recon_tasks.languages.python.frameworks.entities.models import (
    MANY_TO_ONE,
    ONE_TO_MANY,
    ONE_TO_ONE,
    ForeignKey,
    Model,
    Reference,
)
from recon_tasks.languages.python.frameworks.pytest import is_test_code
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.linking.values import Class
from recon_tasks.model import SEPARATOR, Details, Edge, Entity, Node, Relation, path_of


class _Waiting(Struct, array_like=True):
    """A class whose node `compose` gives, with the edges from which its slice takes references."""

    node: Node
    edges: list[Edge]
    model: Model


class _Noted(Struct, array_like=True):
    id: str
    table: str | None
    key_tables: list[str]
    scalars: list[str]  # the relationships that hold one object


_decode_noted = Decoder(_Noted).decode


def link(file: File, found: Findings) -> bytes | None:
    reader, part = file.fresh(), found.part
    waiting: dict[str, _Waiting] = {}
    for definition in file.definitions.values():
        if definition.kind != "class" or not (definition.signature or definition.decorators):
            continue
        cls = Class(part.path, definition.name)
        is_possible = definition.decorators or may_be_model(reader, cls)
        framework = framework_of(reader, cls) if is_possible else ""
        model = _describe(reader, cls, framework) if framework else None
        if model is None:
            continue
        scalars = [it.field for it in model.references if it.is_scalar]
        noted = encode(_Noted(cls.id, model.table, [key.table for key in model.keys], scalars))
        part.notes += [(topic, noted) for topic in model.topics]
        if any(reference.topic for reference in model.references):
            waiting[cls.id] = _Waiting(part.nodes.pop(cls.id), [], model)
        else:
            _add(cls.id, model, part)
    if not waiting:
        return None
    kept: list[Edge] = []
    for edge in part.edges:
        moves = edge.kind == "inherits" and edge.source in waiting and SEPARATOR in edge.target
        (waiting[edge.source].edges if moves else kept).append(edge)
    part.edges = kept
    return encode(list(waiting.values()))


def _describe(reader: Reader, cls: Class, framework: str) -> Model | None:
    if framework == "django":
        from recon_tasks.languages.python.frameworks.entities import django

        return django.describe(reader, cls, framework)
    if framework in ("sqlalchemy", "sqlmodel"):
        from recon_tasks.languages.python.frameworks.entities import sqlalchemy

        return sqlalchemy.describe(reader, cls, framework)
    from recon_tasks.languages.python.frameworks.entities import records

    describe = records.describe_enum if framework == "enum" else records.describe_record
    return describe(reader, cls, framework)


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    for it in decode(pending, type=list[_Waiting]):
        part.add(it.node)
        part.edges += it.edges
        for reference in it.model.references:
            target = _find(reference, part.path, lookups) if reference.topic else None
            reference.target = target.id if target else reference.target
            reference.multiplicity = reference.multiplicity or _multiplicity(
                it.model, reference, target
            )
        _add(it.node.id, it.model, part)


def _add(id: str, model: Model, part: Builder) -> None:
    stated = {it.target for it in model.references if not it.is_column}
    relations = {
        (it.field, it.target): Relation(
            field=it.field, target=it.target, multiplicity=it.multiplicity
        )
        for it in model.references
        if not (it.is_column and it.target in stated)
    }
    entity = Entity(
        framework=model.framework,
        table=model.table,
        fields=model.fields,
        relations=[*relations.values()],
    )
    part.describe(id, Details(entity=entity))
    for _, target in relations:
        if SEPARATOR in target:
            part.edge(id, "relates_to", target, part.nodes[id].line or 1)


def _find(reference: Reference, path: str, lookups: Lookups) -> _Noted | None:
    """The one model of that name. Of several, the one that is nearest in the tree, if one is."""
    found = [_decode_noted(value) for _, value in lookups.notes(reference.topic)]
    if SEPARATOR in reference.target:
        return next((it for it in found if it.id == reference.target), None)
    if not is_test_code(path):
        found = [it for it in found if not is_test_code(path_of(it.id))]
    here = path.split("/")
    shared = [sum(takewhile(bool, map(str.__eq__, here, it.id.split("/")))) for it in found]
    return found[shared.index(max(shared))] if shared and shared.count(max(shared)) == 1 else None


def _multiplicity(model: Model, reference: Reference, target: _Noted | None) -> str:
    """The side that holds the foreign key is the many, unless either end says that there is one."""
    if reference.has_scalar_back or (target and reference.back in target.scalars):
        is_keyed = target is not None and any(key.table == target.table for key in model.keys)
        if reference.is_scalar or (is_keyed and target and target.table != model.table):
            return ONE_TO_ONE
    named = [
        key for key in model.keys if key.field.strip("_") == f"{reference.field.strip('_')}_id"
    ]
    own: list[ForeignKey] = [key for key in model.keys if target and key.table == target.table]
    is_pointed_at = target is not None and model.table in target.key_tables
    is_self = target is not None and target.table == model.table and model.table is not None
    if not is_self and (named or (own and (reference.is_scalar or not is_pointed_at))):
        return ONE_TO_ONE if all(key.is_unique for key in named or own) else MANY_TO_ONE
    if reference.is_scalar:
        return (
            ONE_TO_ONE
            if (is_pointed_at or (reference.says_one and not model.keys)) and not named
            else MANY_TO_ONE
        )
    return ONE_TO_MANY
