"""The sentence that says what a module, class or README is about. Internal."""

import re
from collections.abc import Iterable

from recon_tasks.knowledge.conventions import (
    conventions_of,
)
from recon_tasks.model import SEPARATOR, path_of
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.knowledge import Extracts

_LONGEST = 160
_CLASSES = 4
_SEARCHED = 4000  # letters; a purpose is not further down than this
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?](?= [^a-z])|。")
_HEADING = re.compile(r"^(?:.*\n)?[ \t]*([=~^*#-])\1{2,}[ \t]*$", re.MULTILINE)
_LEGAL = re.compile(
    r":?(copyright|license|author):|copyright\b|\(c\)|©|spdx-|licensed (to|under)\b|@license",
    re.IGNORECASE,
)
_IMAGE_OR_TAG = re.compile(r"!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])|</?[a-z!][^<>]*>")
_LINK = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\]|(?=[ ,.]))")
_EMPHASIS = re.compile(r"(?<![\w*`])(\*\*?|_)(?=\w)([^*_`]*[\w.!?])\1(?![\w*`])")
_NOT_PROSE = re.compile(r"[-*+] |\d+\. |\||```|~~~|\[")
# Fenced, or indented after a colon. Other indented lines are mostly a README's HTML.
_CODE = re.compile(r"^(```|~~~)(?s:.*?)(?:^\1|\Z)|(?<=:\n\n)(?:(?:    |\t).*\n*)+", re.MULTILINE)
_INSTRUCTION = re.compile(r"(?:Run|Install|Clone|Execute|To [a-z]+)\b(?:(?!\. ).)*:$")


class Quotes:
    """First sentences, and a record of which were asked for."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.taken: dict[str, str] = {}

    def of(self, id: str) -> str:
        """Asked about `path::`, it names that module's main public classes and components."""
        self.taken[id] = self._classes(path_of(id)) if id.endswith(SEPARATOR) else self._said(id)
        return self.taken[id]

    def _classes(self, path: str) -> str:
        extracts = Extracts(self._graph)
        nodes = sorted(self._graph.file(path).members.get(path, ()), key=lambda it: it.line or 0)
        classes = list(filter(conventions_of(path).is_prominent, nodes))
        ids = [it.id for it in [it for it in classes if "interface" not in it.tags] or classes]
        # The largest, by a count of methods so rough that a new method seldom changes the choice.
        main = sorted(ids, key=lambda id: -len(extracts.members(id, "method")).bit_length())
        names = [id.partition(SEPARATOR)[2] for id in ids if id in main[:_CLASSES]]
        listed = ", ".join(f"`{name}`" for name in names)
        return listed and f"Defines {listed}{' and more' * (len(ids) > _CLASSES)}."

    def _said(self, id: str) -> str:
        node = self._graph.node(id)
        text = node.docstring[:_SEARCHED] if node else ""
        is_markdown = node is not None and node.kind in ("document", "section")
        text = _HEADING.sub("", _CODE.sub("\n", text) if is_markdown else text)
        paragraphs = [" ".join(it.split()) for it in re.split(r"\n\s*\n", text)]
        if is_markdown:
            paragraphs = [it for it in map(without_markup, paragraphs) if _is_prose(it)]
        return first_sentence(next((it for it in paragraphs if it and not _LEGAL.match(it)), ""))

    def first(self, ids: Iterable[str]) -> str:
        return next(filter(None, map(self.of, ids)), "")


def without_markup(markdown: str) -> str:
    """The words of a line of Markdown, without its badges, links and tags."""
    text = _LINK.sub(r"\1", _IMAGE_OR_TAG.sub("", markdown)).replace("**", "")
    return " ".join(text.removeprefix(">").split())


def _is_prose(paragraph: str) -> bool:
    has_words = paragraph.count(" ") >= 2 or "。" in paragraph
    is_other = _NOT_PROSE.match(paragraph) or _INSTRUCTION.match(paragraph) or " | " in paragraph
    return has_words and not is_other


def first_sentence(text: str) -> str:
    text = _EMPHASIS.sub(r"\2", " ".join(text.split()))
    text = text[: end.end()] if (end := _SENTENCE_END.search(text)) else text.removesuffix(":")
    return text if len(text) <= _LONGEST else text[:_LONGEST].rsplit(" ", 1)[0] + "…"
