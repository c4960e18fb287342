"""Reads a `.proto` file, of any edition, as statements and blocks. Internal.

The language has no official tree-sitter grammar, and all that matters here is at the start of a
statement. A statement that is not understood is passed over.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.msgpack import encode

from recon_tasks.languages import Facts

TYPE = "type "
"""In the declarations, before a type's name with its package: its name in the file, and keyword."""
PUBLIC = "public"
"""In the declarations, the files that `import public` passes on."""

_MAX_DEPTH = 64
_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|[\w.]+|\n|\S"""
)
_NAME = r"[^\W\d]\w*"
_BLOCK = re.compile(rf"(message|enum|service) ({_NAME})|(?:\w+ )?group ({_NAME}) = .*")
_FIELD = re.compile(
    rf"(?:(repeated|optional|required) )?(?:map < (\w+) , ([\w.]+) >|([\w.]+)) ({_NAME}) = .*"
)
_VALUE = re.compile(rf"({_NAME}) = .*")
_RPC = re.compile(rf"rpc ({_NAME}) \( (stream )?([\w.]+) \) returns \( (stream )?([\w.]+) \)")
_HEADER = re.compile(
    r"""package ([\w.]+)|import (?:(\w+) )?["'](.*)["']"""
    r"""|option (?:\w+_package|\w+_namespace|java_outer_classname) = ["'](.*)["']"""
)


class Member(Struct, array_like=True):
    """A field, an enum's value or an RPC."""

    name: str
    written: str  # a field's type, or an RPC's signature
    types: tuple[str, ...]  # the names in that
    line: int
    end_line: int
    docstring: str


class Block(Struct, array_like=True):
    keyword: str  # message, enum or service
    name: str  # dotted, if it is nested
    line: int
    end_line: int
    docstring: str
    members: list[Member]


class Proto(Struct, array_like=True):
    package: str = ""
    options: list[str] = []  # the packages of the generated code
    imports: list[tuple[str, int]] = []
    blocks: list[Block] = []
    lines: int = 1


class _Statement(NamedTuple):
    text: str  # its tokens, with a space between
    ending: str  # `;`, `{` or `}`
    line: int
    end_line: int
    comment: str


def read_file(content: bytes) -> Facts:
    text = content.decode("utf-8-sig", "replace")
    file, public = Proto(lines=text.rstrip("\n").count("\n") + 1), list[str]()
    problems: list[tuple[int, str]] = []
    # For each open brace: the block that gets what is in it, and what its end is the end of.
    opened: list[tuple[Block | None, Block | Member | None]] = []
    for it in _statements(text):
        owner = opened[-1][0] if opened else None
        if it.ending == "}":
            if not opened:
                problems.append((it.end_line, "this `}` closes nothing; remove it"))
            elif closed := opened.pop()[1]:
                closed.end_line = it.end_line
        elif it.ending == "{":
            is_read = not opened or (owner is not None and len(opened) < _MAX_DEPTH)
            opened.append(_open(file, owner, it) if is_read else (None, None))
        elif owner:
            _add_member(owner, it)
        elif not opened and (header := _HEADER.fullmatch(it.text)):
            file.package = header[1] or file.package
            file.imports += [(header[3], it.line)] if header[3] else []
            file.options += [header[4]] if header[4] else []
            public += [header[3]] if header[2] == "public" else []
    for _, unclosed in opened:
        if unclosed:
            unclosed.end_line = file.lines
    if opened:
        line = next((it.line for _, it in opened if it), file.lines)
        problems.append((line, "a `{` is not closed; add a `}`"))
    declarations: dict[str, object] = {
        TYPE + qualified(file.package, it.name): (it.name, it.keyword)
        for it in reversed(file.blocks)
        if it.keyword != "service"
    }
    return Facts(declarations | {PUBLIC: public}, encode(file), problems[:5])


def qualified(*names: str) -> str:
    return ".".join(filter(None, names))


def _open(
    file: Proto, owner: Block | None, it: _Statement
) -> tuple[Block | None, Block | Member | None]:
    if found := _BLOCK.fullmatch(it.text):
        name = qualified(owner.name if owner else "", found[2] or found[3])
        block = Block(found[1] or "message", name, it.line, it.end_line, it.comment, [])
        file.blocks.append(block)
        return block, block
    if it.text.startswith("oneof "):
        return owner, None
    return None, _add_member(owner, it) if owner and owner.keyword == "service" else None


def _add_member(block: Block, it: _Statement) -> Member | None:
    types: tuple[str, ...]
    if it.text.startswith("option "):
        return None
    if block.keyword == "service" and (found := _RPC.fullmatch(it.text)):
        name, types = found[1], (found[3], found[5])
        written = f"({found[2] or ''}{found[3]}) returns ({found[4] or ''}{found[5]})"
    elif block.keyword == "message" and (found := _FIELD.fullmatch(it.text)):
        name, types = found[5], (found[3] or found[4],)
        written = f"map<{found[2]}, {found[3]}>" if found[2] else found[4]
        written = f"{found[1]} {written}" if found[1] else written
    elif block.keyword == "enum" and (found := _VALUE.fullmatch(it.text)):
        name, types, written = found[1], (), ""
    else:
        return None
    block.members.append(Member(name, written, types, it.line, it.end_line, it.comment))
    return block.members[-1]


def _statements(text: str) -> Iterator[_Statement]:
    """Each with the comment that stands right above it. Options in brackets are left out."""
    words: list[str] = []
    comments: list[str] = []
    line, start, code_line, comment_line, brackets = 1, 1, 0, 0, 0
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token.startswith(("//", "/*")):
            if not words and line != code_line:
                comments = comments if comment_line >= line - 1 else []
                comments += (it.strip("/* \t\r") for it in token.split("\n"))
                comment_line = line + token.count("\n")
            line += token.count("\n")
        else:
            start, code_line = start if words else line, line
            if token == "[" or (brackets and token != ";"):
                brackets += (token == "[") - (token == "]")
            elif token in (";", "{", "}"):
                comment = "\n".join(comments).strip() if comment_line >= start - 1 else ""
                yield _Statement(" ".join(words), token, start, line, comment)
                words, comments, brackets = [], [], 0
            else:
                words.append(token)
