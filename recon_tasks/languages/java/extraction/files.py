"""One Java file's facts. Internal."""

from msgspec.msgpack import encode
from tree_sitter import Node

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.extraction.classes import Reader
from recon_tasks.languages.java.extraction.code import CLASSES
from recon_tasks.languages.java.extraction.outline import Outline
from recon_tasks.languages.java.extraction.repair import repaired
from recon_tasks.languages.java.extraction.syntax import Source
from recon_tasks.languages.java.facts import Body, Import
from recon_tasks.languages.kit.syntax import TooDeep, children_of, has_token
from recon_tasks.model import Facts

_NAMES = ("identifier", "scoped_identifier")


def read_file(content: bytes) -> Facts:
    source = Source(content)
    problems = repaired(source)
    try:
        return _read(source, source.root.named_children, problems)
    except TooDeep as error:
        return _read(source, [], [(error.line, "the code is nested too deeply to be read")])


def _read(source: Source, nodes: list[Node], problems: list[tuple[int, str]]) -> Facts:
    outline = Outline(len(source.starts))
    outline.declarations[facts.PACKAGE] = ""
    reader, doc = Reader(source, outline), None
    for node in (it for top in nodes for it in (top.named_children if top.is_error else [top])):
        if node.type in CLASSES:
            reader.named(node, 0, doc)
        elif node.type in ("package_declaration", "import_declaration"):
            name = source.name(next((it for it in children_of(node) if it.type in _NAMES), None))
            if node.type == "package_declaration":
                outline.declarations[facts.PACKAGE] = name
                # In any file but package-info.java, a comment up here is the licence.
                is_info = not any(it.type in CLASSES for it in nodes)
                outline.symbols[0].docstring = source.javadoc(doc) if is_info else ""
            elif name:
                is_wildcard = any(it.type == "asterisk" for it in node.children)
                found = Import(name, source.line(node), has_token(node, "static"), is_wildcard)
                _import(outline, found)
        doc = doc if node.type == "line_comment" else node
    for index, names in reader.coder.raised.items():
        outline.symbols[index].raises = tuple(names)
    body = Body(outline.imports, outline.symbols, reader.coder.terms)
    return Facts(outline.finished(), encode(body), problems)


def _import(outline: Outline, found: Import) -> None:
    outline.imports.append(found)
    declared, (owner, _, name) = outline.declarations, found.name.rpartition(".")
    if found.is_wildcard:
        key = facts.STATIC_WILDCARDS if found.is_static else facts.WILDCARDS
        declared.setdefault(key, []).append(found.name)
    elif found.is_static:
        declared.setdefault(facts.STATIC_IMPORT + name, []).append(owner)
    else:
        declared[facts.IMPORT + name] = found.name
