"""GORM's models, with their tables, fields and relations. Internal.

A struct is one if it has a field with a `gorm` tag, has the method `TableName`, or embeds
`gorm.Model` or a base like it: a model with only a key and timestamps.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from recon_tasks.languages.go import facts
from recon_tasks.languages.go.linking.file import File
from recon_tasks.languages.go.linking.modules import requires
from recon_tasks.languages.go.terms import (
    Call,
    Library,
    Member,
    Name,
    Named,
    Slice,
    Structure,
    Term,
    without_pointer,
)
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.text import only
from recon_tasks.model import Entity, Field, Relation, node_id

MAX_DEPTH = 5

_LIBRARIES = ("gorm.io/gorm", "github.com/jinzhu/gorm")
_TAG = re.compile(r'(?<!\w)gorm:"([^"]*)"')
_MODEL = {"ID": "uint", "CreatedAt": "time.Time", "UpdatedAt": "time.Time"}
_DELETED_AT = dict(zip(_LIBRARIES, ("gorm.DeletedAt", "*time.Time"), strict=True))
_BOOKKEEPING = re.compile(r"\w*(?:ID|Id|At|By|On|Time|Version|Deleted|Del)")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_PLURALS = (
    (r"(equipment|information|rice|money|species|series|fish|sheep|news)$", r"\1"),
    (r"person$", "people"), (r"child$", "children"), (r"man$", "men"), (r"(quiz)$", r"\1zes"),
    (r"(matr|vert|ind)(?:ix|ex)$", r"\1ices"), (r"(x|ch|ss|sh|alias|status|bus)$", r"\1es"),
    (r"([^aeiouy]|qu)y$", r"\1ies"), (r"(?:([^f])fe|([lr])f)$", r"\1\2ves"), (r"sis$", "ses"),
    (r"([ti])(?:um|a)$", r"\1a"), (r"s?$", "s"),
)  # fmt: skip


class _Column(NamedTuple):
    name: str
    written: str
    type: Term
    settings: dict[str, str] | None  # of its tag, with keys in lower case
    owner: str  # the id of the struct that declares it, or "" for `gorm.Model`


def link(file: File, found: Findings) -> None:
    home, imported = file.home, {it.path for it in file.body.imports}
    if not any(it in imported or requires(home.folder, it, file.lookups) for it in _LIBRARIES):
        return
    for it in (it for it in file.body.definitions if "struct" in it.tags):
        id, type_ = node_id(file.path, it.name), Named(home.folder, home.package, it.name)
        columns = list(_columns(file, type_, 0))
        has_table = bool(file.packages.of_member(type_, "TableName"))
        if has_table or _is_model(id, columns):
            table = _stated_table(file, it.name) if has_table else _usual_table(it.name)
            entity = _entity(file, id, table, columns)
            file.details[id] = {"entity": entity}
            for relation in entity["relations"]:
                found.part.edge(id, "relates_to", relation["target"], it.line)


def _is_model(id: str, columns: list[_Column]) -> bool:
    """A struct that embeds a whole model is more often a view of it than a table."""
    if any(it.settings is not None and it.owner == id for it in columns):
        return True
    inherited = [it for it in columns if it.owner != id]
    is_tagged = any(it.settings is not None for it in inherited)
    return is_tagged and all(_BOOKKEEPING.fullmatch(it.name) for it in inherited)


def _entity(file: File, id: str, table: str | None, columns: list[_Column]) -> Entity:
    kept = {it.name: it for it in columns if "-" not in (it.settings or ())}
    fields = [Field(name=it.name, type=it.written) for it in kept.values()]
    for field, column in zip(fields, kept.values(), strict=True):
        if column.owner not in (id, ""):
            field["inherited_from"] = column.owner
    relations = [found for it in kept.values() if (found := _relation(file, it, kept))]
    return Entity(framework="gorm", table=table, fields=fields, relations=relations)


def _columns(file: File, struct: Named, depth: int) -> Iterator[_Column]:
    for name in file.packages.member_names(struct):
        for it in file.packages.of_member(struct, name)[:1]:
            if type(field := it.declaration) is not facts.Field:
                continue
            type_, settings = file.checker.type(field.type, it.home), _settings(field.tags)
            inner = without_pointer(type_)
            if type(inner) is Library and inner.path in _LIBRARIES and inner.name == "Model":
                model = _MODEL | {"DeletedAt": _DELETED_AT[inner.path]}
                yield from (_Column(*pair, None, {}, "") for pair in model.items())
            elif type(inner) is Named and (field.is_embedded or "embedded" in (settings or ())):
                is_read = depth < MAX_DEPTH and inner != struct and "-" not in (settings or ())
                yield from _columns(file, inner, depth + 1) if is_read else ()
            elif name[:1].isupper():
                owner = node_id(it.home.path, struct.name)
                yield _Column(name, field.written, inner, settings, owner)


def _settings(tags: str) -> dict[str, str] | None:
    found = _TAG.search(tags)
    pairs = (it.partition(":") for it in found[1].split(";")) if found else None
    return {key.strip().lower(): value for key, _, value in pairs} if pairs else None


def _relation(file: File, column: _Column, columns: dict[str, _Column]) -> Relation | None:
    members, settings = file.checker.members, column.settings or {}
    held = members.underlying(column.type)
    target = without_pointer(held.element) if type(held) is Slice else column.type
    made_of = members.underlying(target)
    if type(target) is not Named or type(made_of) is not Structure or made_of.is_interface:
        return None
    if {"serializer", "type"} & settings.keys() or members.find(column.type, "Scan", file.home).key:
        return None  # it is stored in one column
    if type(held) is Slice:
        multiplicity = "many_to_many" if "many2many" in settings else "one_to_many"
    else:
        key = settings.get("foreignkey", f"{column.name}ID")
        multiplicity = "many_to_one" if key in columns and key != "ID" else "one_to_one"
    id = file.packages.of_type(target)[0].id
    return Relation(field=column.name, target=id, multiplicity=multiplicity)


def _stated_table(file: File, name: str) -> str | None:
    table = only(file.texts(Call(Member(Name(name), "TableName"), ())))
    return table if re.fullmatch(r"[\w.]+", table) else None


def _usual_table(name: str) -> str:
    """That of the default naming strategy."""
    words = _WORD_START.sub("_", name).lower()
    pattern, plural = next(it for it in _PLURALS if re.search(it[0], words))
    return re.sub(pattern, plural, words, count=1)
