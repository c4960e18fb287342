"""TypeORM: each `@Entity` with its table, columns and relations. Internal."""

import re

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.linking.calls import returned
from recon_tasks.languages.typescript.linking.decorators import Applied, applied, lineage
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.library import item
from recon_tasks.languages.typescript.linking.literals import option
from recon_tasks.languages.typescript.linking.members import inherited
from recon_tasks.languages.typescript.linking.text import text_of
from recon_tasks.languages.typescript.linking.values import ABSENT, Defined, Instance, Text
from recon_tasks.model import SEPARATOR, UNKNOWN, Entity, Field, Relation

_ENTITIES = ("Entity", "ViewEntity", "ChildEntity")
_COLUMNS = (
    "Column", "PrimaryColumn", "PrimaryGeneratedColumn", "CreateDateColumn", "UpdateDateColumn",
    "DeleteDateColumn", "VersionColumn", "ObjectIdColumn", "ViewColumn", "VirtualColumn",
)  # fmt: skip
_RELATIONS = {
    "OneToOne": "one_to_one",
    "ManyToOne": "many_to_one",
    "OneToMany": "one_to_many",
    "ManyToMany": "many_to_many",
}

CUES = Cues(decorators=frozenset((*_ENTITIES, *_COLUMNS, *_RELATIONS)))


def link(file: File, found: Findings) -> None:
    evaluator = file.evaluator
    for index, symbol in enumerate(file.body.symbols):
        type_ = Defined(file.at, symbol.key)
        if symbol.kind != "class" or not symbol.decorators:
            continue
        if any(it.name in _ENTITIES for it in applied(evaluator, type_, "typeorm")):
            entity = _entity(file, type_)
            file.details[symbol.key] = {"entity": entity}
            for relation in entity["relations"]:
                if SEPARATOR in (target := relation["target"]):
                    found.part.edge(file.id_at(index), "relates_to", target, symbol.line)


def _entity(file: File, type_: Defined) -> Entity:
    evaluator, table = file.evaluator, None
    fields: dict[str, Field] = {}
    relations: dict[str, Relation] = {}
    for owner in reversed(lineage(evaluator, type_)):
        for it in applied(evaluator, owner, "typeorm"):
            name = it.on.member
            if it.name in ("Entity", "ViewEntity"):  # a `ChildEntity` shares its parent's table
                table = _table(file, it)
            elif name:
                fields[name] = Field(name=name, type=it.on.written)
                if owner != type_ and (base := evaluator.declared.id_of(owner)):
                    fields[name]["inherited_from"] = base
                if multiplicity := _RELATIONS.get(it.name):
                    target = _target(file, it)
                    relations[name] = Relation(field=name, target=target, multiplicity=multiplicity)
    return Entity(
        framework="typeorm", table=table, fields=[*fields.values()], relations=[*relations.values()]
    )


def _table(file: File, entity: Applied) -> str | None:
    """The stated name, or else that of TypeORM's default naming strategy."""
    name = entity.argument(file.evaluator, 0)
    name = name if isinstance(name, Text) else option(file.evaluator, name, "name")
    if name is ABSENT:
        class_name = re.split(r"[.~]", entity.owner.key)[-1]
        return re.sub(r"(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z0-9])(?=[A-Z])", "_", class_name).lower()
    return None if UNKNOWN in text_of(name) else text_of(name)


def _target(file: File, relation: Applied) -> str:
    """The class in `() => User`. For a name in a string, the field's type says which it is."""
    evaluator = file.evaluator
    given = relation.argument(evaluator, 0)
    if not isinstance(given, Text):
        return evaluator.declared.id_of(returned(evaluator, given)) or relation.on.written
    held = evaluator.content(inherited(evaluator, relation.owner, relation.on.member))
    held = item(held) or held
    is_named = isinstance(held, Instance) and held.type.key == text_of(given)
    id = evaluator.declared.id_of(held.type) if is_named and isinstance(held, Instance) else None
    return id or text_of(given)
