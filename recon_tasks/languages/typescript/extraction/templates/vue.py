"""A Vue file's scripts and template, as one program. Internal."""

import re
from collections.abc import Iterator
from html import unescape

from recon_tasks.languages.typescript.extraction.templates.code import Code, Translation
from recon_tasks.languages.typescript.extraction.templates.markup import (
    Attribute,
    Element,
    End,
    Insert,
    Markup,
    after,
    content_end,
)
from recon_tasks.languages.typescript.views import Tag

_MARKUP = Markup(r"\{\{", lambda text, start: after(text, "}}", start.end()))
_BLOCKS = Markup(r"(?!)", lambda text, start: start.end())
_LOOP = re.compile(r"(?<=[\s)])(?:in|of)\s")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d+);")
# These give their argument back, which is then read as the object of options that it is.
_DEFINER = re.compile(
    r"^([ \t]*export default )(?:define(?:Nuxt)?Component|Vue\.extend)(?=\()", re.MULTILINE
)

_Content = list[Element | End | Insert]


def translate(text: str) -> tuple[Translation, bool]:
    """The program, and whether the template sees the script's own names, as in `<script setup>`."""
    code, dialect, is_setup = Code(text), "js", False
    template: _Content = []
    for block, content in _blocks(text):
        if block.name == "script":
            if (language := block.get("lang")) in ("ts", "tsx"):
                dialect = language
            is_setup |= block.get("setup") is not None
            if (origin := block.get("src")) and re.fullmatch(r"[\w./@~-]+", origin):
                code.script(block.at, f"import '{origin}'")
            elif not block.is_empty:
                script = text[block.end : content_end(text, block)]
                code.script(block.end, _DEFINER.sub(r"\1", script))
        template += content
    code.has_instance = not is_setup
    _template(template, code)
    return code.finish(dialect), is_setup


def _blocks(text: str) -> Iterator[tuple[Element, _Content]]:
    """The elements at the top. Only a template in HTML has content."""
    at = 0
    while block := next((it for it in _BLOCKS.scan(text, at) if isinstance(it, Element)), None):
        content: _Content = []
        if block.is_empty:
            at = block.end
        elif block.name != "template" or block.get("lang") not in (None, "html"):
            at = content_end(text, block)
        else:
            depth, at = 1, len(text)
            for piece in _MARKUP.scan(text, block.end):
                if not isinstance(piece, Insert) and piece.name == "template":
                    depth += -1 if isinstance(piece, End) else not piece.is_empty
                if not depth:
                    at = piece.at
                    break
                content.append(piece)
            content.append(End("", at))
        yield block, content


def _template(content: _Content, code: Code) -> None:
    verbatim, depth = "", 0  # the element with `v-pre`, and how many of its name are open
    for piece in content:
        if depth:
            if not isinstance(piece, Insert) and piece.name == verbatim:
                depth += -1 if isinstance(piece, End) else not piece.is_empty
            continue
        if code.is_at_top:
            code.open(piece.at, "")  # so that what is left open ends with the template
        if isinstance(piece, Insert):
            code.expression(piece.at, _decoded(piece.text[2:-2]))
        elif isinstance(piece, End):
            code.close(piece.at, piece.name)
        elif piece.get("v-pre") is not None:
            verbatim, depth = piece.name, not piece.is_empty
        else:
            _element(piece, code)


def _element(element: Element, code: Code) -> None:
    if not element.name.islower() or "-" in element.name:
        code.tags.append(Tag(element.name, code.line(element.at)))
    code.open(element.at, element.name)
    for attribute in sorted(element.attributes, key=_order):
        _attribute(attribute, code)
    if element.is_empty:
        code.close(element.end - 1, element.name)


def _order(attribute: Attribute) -> int:
    """A loop's names are for the whole element, and a slot's only for what is inside."""
    return _is_slot(attribute.name) - (attribute.name == "v-for")


def _is_slot(name: str) -> bool:
    return name.startswith(("#", "v-slot")) or name == "slot-scope"


def _attribute(attribute: Attribute, code: Code) -> None:
    name, value, at = attribute.name, _decoded(attribute.value), attribute.at
    if name == "v-for" and (word := _LOOP.search(value)):
        patterns = value[: word.start()].strip().removeprefix("(").removesuffix(")")
        code.declare(at, patterns, code.translated(at, value[word.end() :], item=True))
    elif _is_slot(name):
        code.declare(at, value)
    elif name.startswith(("@", "v-on:")):
        code.handler(at, value)
    elif name.startswith(":") and not value and name[1:].isidentifier():
        code.expression(at, name[1:])
    elif name.startswith((":", "v-", ".")):
        code.expression(at, value)


def _decoded(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)
