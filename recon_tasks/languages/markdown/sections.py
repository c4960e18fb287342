"""Cuts Markdown at its top-level headings, by CommonMark's rules. Internal.

A full parser would spend most of its time on inline markup, which search does not need.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

MAX_TEXT = 4000
MAX_HEADING = 200

_ATX = re.compile(r" {0,3}(#{1,6})(?:[ \t]|$)")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+)$")
_RULE = re.compile(r" {0,3}(?:(?:\* *){3,}|(?:_ *){3,}|(?:- *){3,})$")
_FENCE = re.compile(r"[ \t]*(?:(?:[-+*]|\d{1,9}[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})")
_RAW_HTML = re.compile(r" {0,3}<(?:!--|(pre|script|style|textarea)\b)", re.IGNORECASE)
_OTHER_BLOCK = re.compile(r" {0,3}(?:[>|<]|(?:[-+*]|\d{1,9}[.)])(?:[ \t]|$))")
_IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
# Spelt out, since `\w` follows the interpreter's Unicode version.
_PUNCTUATION = re.compile(
    r"[\x00-\x1f!-,./:-@\[-^`{-\xbf\u2000-\u2bff\ufe00-\ufe0f\U0001f000-\U0001faff]"
)


class Section(NamedTuple):
    """A heading and what stands below it. The slug "" is the whole document."""

    slug: str
    parent: str
    heading: str
    line: int
    end_line: int  # subsections included
    text: str  # subsections left out


class _Heading(NamedTuple):
    level: int
    text: str
    start: int
    below: int  # the index of the first line after it


def read_sections(content: bytes) -> list[Section]:
    """The document, then its sections in order."""
    encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    lines = [
        line.rstrip(" \t") for line in re.split("\r\n?|\n", content.decode(encoding, "replace"))
    ]
    start = _after_front_matter(lines)
    headings = [_Heading(0, "", 0, start), *_headings(lines, start)]
    stops = [heading.start for heading in headings[1:]] + [len(lines)]

    sections: list[Section] = []
    open_sections: list[int] = []
    for heading, slug, stop in zip(headings, _slugs(headings), stops, strict=True):
        while open_sections and headings[open_sections[-1]].level >= heading.level:
            open_sections.pop()
        while stop > heading.start + 1 and not lines[stop - 1]:
            stop -= 1
        end_line = max(stop, 1)
        for index in open_sections:
            sections[index] = sections[index]._replace(end_line=end_line)
        parent = sections[open_sections[-1]].slug if open_sections else ""
        text = "\n".join(lines[heading.below : stop]).strip()[:MAX_TEXT]
        open_sections.append(len(sections))
        sections.append(Section(slug, parent, heading.text, heading.start + 1, end_line, text))
    return sections


def _after_front_matter(lines: list[str]) -> int:
    if lines[0] in ("---", "+++") and len(lines) > 1 and lines[1]:
        for index in range(1, len(lines)):
            if lines[index] in (lines[0], "..."):
                return index + 1
    return 0


def _headings(lines: list[str], start: int) -> Iterator[_Heading]:
    fence = html_end = ""
    paragraph: int | None = None  # where the paragraph that an underline would promote began
    in_other_block = False
    for index in range(start, len(lines)):
        line = lines[index]
        began, paragraph = paragraph, None
        if fence:
            if line.lstrip().startswith(fence) and not line.lstrip().strip(fence[0]):
                fence = ""
        elif html_end:
            if html_end in line.lower():
                html_end = ""
        elif not line:
            in_other_block = False
        elif match := _ATX.match(line):
            in_other_block = False
            text = line[match.end() :]
            if (bare := text.rstrip("#"))[-1:] in ("", " ", "\t"):
                text = bare
            yield _Heading(len(match[1]), _plain(text), index, index + 1)
        elif began is not None and _UNDERLINE.match(line):
            level = 1 if line[-1] == "=" else 2
            yield _Heading(level, _plain(" ".join(lines[began:index])), began, index + 1)
        elif match := _FENCE.match(line):
            fence, in_other_block = match[1], False
        elif match := _RAW_HTML.match(line):
            closing = f"</{match[1].lower()}>" if match[1] else "-->"
            html_end = "" if closing in line.lower() else closing
        elif _RULE.match(line):
            in_other_block = False
        elif _OTHER_BLOCK.match(line):
            in_other_block = True
        elif began is not None:
            paragraph = began
        elif not in_other_block and not line.startswith(("    ", "\t")):
            paragraph = index


def _plain(heading: str) -> str:
    """An image beside words is a badge. One alone is a logo, whose description stands in."""
    words = _LINK.sub(r"\1", _IMAGE.sub("", heading)).split() or _LINK.sub(r"\1", heading).split()
    return " ".join(words)[:MAX_HEADING]


def _slugs(headings: list[_Heading]) -> Iterator[str]:
    """Anchors in GitHub's style, where the second `Usage` is `usage-1`."""
    yield ""
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    for heading in headings[1:]:
        slug = stem = _PUNCTUATION.sub("", heading.text.lower()).replace(" ", "-") or "section"
        while slug in taken:
            repeats[stem] += 1
            slug = f"{stem}-{repeats[stem]}"
        taken.add(slug)
        yield slug
