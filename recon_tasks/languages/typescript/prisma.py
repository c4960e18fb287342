"""A Prisma schema: its models as entities, and its enums. Internal.

The files of one folder make one schema.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

import msgspec
from msgspec import Struct

from recon_tasks.languages import Facts, Links, Lookups, node_id
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.model import Entity, Field, Relation

SUFFIX = ".prisma"
BLOCK = "block "  # followed by a name: its keyword, and each field's name, type and relation name

_OPENING = re.compile(r"\s*(model|view|type|enum|generator|datasource)\s+(\w+)\s*\{")
_FIELD = re.compile(r"\s*(\w+)(?:\s+(\w+(?:\([^()]*\))?(?:\[\]|\?)?))?")
_CODE = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^/]|/(?!/))*+')
_TABLE = re.compile(r'\s*@@map\(\s*(?:name\s*:\s*)?"([^"]*)"')
_RELATION = re.compile(r'@relation\(\s*(?:[^"()]*?\bname\s*:\s*)?"([^"]*)"')
_TABLES = ("model", "view")


class _Field(Struct, array_like=True):
    name: str
    type: str
    relation: str
    line: int
    docstring: str


class _Block(Struct, array_like=True):
    keyword: str
    name: str
    table: str
    line: int
    end_line: int
    docstring: str
    fields: list[_Field]


def read_schema(content: bytes) -> Facts:
    blocks: list[_Block] = []
    block, comments = None, list[str]()
    for number, line in enumerate(content.decode("utf-8-sig", "replace").split("\n"), 1):
        if line.lstrip().startswith("///"):
            comments.append(line.strip()[3:].strip())
            continue
        code = line[: found.end()] if (found := _CODE.match(line)) else line
        docstring, comments = "\n".join(comments), []
        if opening := _OPENING.match(code):
            block = _Block(opening[1], opening[2], opening[2], number, number, docstring, [])
            blocks.append(block)
        elif block and (table := _TABLE.match(code)):
            block.table = table[1]
        elif block and (field := _FIELD.match(code)):
            relation = named[1] if (named := _RELATION.search(code)) else ""
            block.fields.append(_Field(field[1], field[2] or "", relation, number, docstring))
        if block:
            block.end_line = number
            block = None if code.rstrip().endswith("}") else block
    problems = [(block.line, f"`{block.name}` is not closed; add a `}}`")] if block else []
    blocks = [it for it in blocks if it.keyword not in ("generator", "datasource")]
    declarations = {
        BLOCK + it.name: (it.keyword, [(f.name, f.type, f.relation) for f in it.fields])
        for it in blocks
    }
    return Facts(declarations, msgspec.msgpack.encode(blocks), problems)


def declaring(lookups: Lookups, folder: str, name: str) -> str | None:
    """The file of a folder's schema that has the block `name`."""
    files = (it for it in lookups.files_in(folder) if it.endswith(SUFFIX))
    return next((it for it in files if lookups.declared(it, BLOCK + name)), None)


def link_schema(path: str, body: bytes, lookups: Lookups) -> Links:
    part, blocks = Builder(path), msgspec.msgpack.decode(body, type=list[_Block])
    stem = path.removesuffix(SUFFIX).replace("/", ".")
    name = path.rpartition("/")[2].removesuffix(SUFFIX)
    part.define("", "module", name, stem, 1, max((it.end_line for it in blocks), default=1))
    for block in blocks:
        name, tags = block.name, ("enum",) * (block.keyword == "enum")
        lines = block.line, block.end_line
        id = part.define(
            name, "class", name, f"{stem}.{name}", *lines, path, "", block.docstring, tags
        )
        for it in block.fields:
            inner, signature = f"{name}.{it.name}", f": {it.type}" * bool(it.type)
            where = it.line, it.line, id
            part.define(
                inner, "variable", it.name, f"{stem}.{inner}", *where, signature, it.docstring
            )
        if block.keyword != "enum":
            entity = Entity(
                framework="prisma",
                table=block.table if block.keyword in _TABLES else None,
                fields=[Field(name=it.name, type=it.type) for it in block.fields],
                relations=list(_relations(block, part, lookups)),
            )
            part.describe(id, {"entity": entity})
    return part.links()


def _relations(block: _Block, part: Builder, lookups: Lookups) -> Iterator[Relation]:
    """Both ends of a relation are fields, and each says whether it is a list."""
    for field in block.fields:
        name = _base(field.type)
        is_here = lookups.declared(part.path, BLOCK + name)
        path = part.path if is_here else declaring(lookups, part.path.rpartition("/")[0], name)
        if path is None:
            continue
        target, (keyword, fields) = node_id(path, name), lookups.declared(path, BLOCK + name)
        part.edge(part.id(f"{block.name}.{field.name}"), "uses", target, field.line)
        if keyword in _TABLES:
            from_many = any(
                type_ == f"{block.name}[]" and relation == field.relation
                for other, type_, relation in fields
                if (name, other) != (block.name, field.name)
            )
            ends = ("many" if it else "one" for it in (from_many, field.type.endswith("[]")))
            part.edge(part.id(block.name), "relates_to", target, block.line)
            yield Relation(field=field.name, target=target, multiplicity="_to_".join(ends))


def _base(type_: str) -> str:
    return "".join(takewhile(lambda letter: letter not in "[?(", type_))
