"""JPA: each `@Entity` with its table, fields and relations. Internal."""

import re

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import Member
from recon_tasks.languages.java.linking.constants import Applied
from recon_tasks.languages.java.linking.file import File
from recon_tasks.languages.java.linking.types import Class
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.text import only
from recon_tasks.model import SEPARATOR, UNKNOWN, Entity, Field, Relation

_PACKAGES = ("javax.persistence", "jakarta.persistence")
_MAPPED = ("Entity", "MappedSuperclass", "Embeddable")
_RELATIONS = {
    "OneToOne": "one_to_one",
    "ManyToOne": "many_to_one",
    "OneToMany": "one_to_many",
    "ManyToMany": "many_to_many",
}


def link(file: File, found: Findings) -> None:
    for symbol, of in file.classes:
        if _marks(file, of).keys() & _MAPPED:
            entity = _entity(file, of)
            found.part.describe(file.id(of.key), {"entity": entity})
            for relation in entity["relations"]:
                if SEPARATOR in (target := relation["target"]):
                    field = file.symbols.get(f"{of.key}.{relation['field']}", symbol)
                    found.part.edge(file.id(of.key), "relates_to", target, field.line)


def _marks(file: File, of: Class, member: Member | None = None) -> dict[str, Applied]:
    return {it.name: it for it in file.annotations(of, member) if it.is_in(*_PACKAGES)}


def _entity(file: File, of: Class) -> Entity:
    fields: dict[str, Field] = {}
    relations: dict[str, Relation] = {}
    owners = [it for it in file.lineage(of) if _marks(file, it).keys() & _MAPPED]
    for owner in reversed(owners):
        shape = file.constants.shape(owner)
        getters = {
            it.name.removeprefix("get").removeprefix("is").lower(): it for it in shape.methods
        }
        for member in shape.fields:
            name, getter = member.name, getters.get(member.name.lower())
            marks = _marks(file, owner, member) | (_marks(file, owner, getter) if getter else {})
            if member.flags & (facts.STATIC | facts.TRANSIENT) or "Transient" in marks:
                continue
            fields[name] = Field(name=name, type=str(member.type))
            if owner != of and owner.id:
                fields[name]["inherited_from"] = owner.id
            for kind in sorted(marks.keys() & _RELATIONS):
                target = _target(file, owner, member, marks[kind])
                relations[name] = Relation(field=name, target=target, multiplicity=_RELATIONS[kind])
    table = _table(file, [it for it in owners if "Entity" in _marks(file, it)], of)
    return Entity(
        framework="jpa", table=table, fields=[*fields.values()], relations=[*relations.values()]
    )


def _table(file: File, entities: list[Class], of: Class) -> str | None:
    """The stated name, or else the entity's as Spring Boot spells it."""
    if of not in entities:
        return None
    strategy = _marks(file, entities[-1]).get("Inheritance")
    if not strategy or strategy.words("strategy") in ([], ["SINGLE_TABLE"]):
        of = entities[-1]  # its subclasses share its table
    marks, texts = _marks(file, of), file.constants.texts
    name = only(texts(marks["Table"], "name"), "") if "Table" in marks else ""
    default = only(texts(marks["Entity"], "name"), of.name)
    name = name.strip('`"') or re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z0-9])", "_", default).lower()
    return None if UNKNOWN in name else name


def _target(file: File, owner: Class, member: Member, relation: Applied) -> str:
    """The class in `List<Pet>` or `Map<String, Pet>`, unless `targetEntity` names one."""
    type = member.type or facts.SELF
    is_many = relation.name.endswith("Many") and type.arguments
    name = type.arguments[-1].name if is_many else type.name
    name = next((it.pieces[0].text for it in relation.elements("targetEntity") if it.pieces), name)
    found = file.names.named(name, owner.path, owner.key)
    return (found.id if isinstance(found, Class) else None) or name
