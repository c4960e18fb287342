"""The text and the types of JSDoc comments. Internal."""

import re

MAX_TEXT = 4000

_MARGIN = re.compile(r"^[ \t]*\*? ?", re.MULTILINE)
_FILE_TAG = re.compile(r"@(?:file(?:overview)?|overview|packageDocumentation|module)\b")
_LICENCE = re.compile(r"@license|@preserve|\bcopyright\b|SPDX-", re.IGNORECASE)
_TYPED_TAG = re.compile(
    r"@(param|returns?|type)[ \t]+\{[?!]?((?:import\([^(){}]*\)\.)?[\w$.]+(?:\[\])?)"
    r"(?:<[^{}]*>)?(?:=| *\| *(?:null|undefined))?\}[ \t]*\[?([\w$.]*)"
)


def text_of(comment: str) -> str:
    """A comment without its frame of stars."""
    text = _MARGIN.sub("", comment[3:-2]).strip()
    return "\n".join(line.rstrip() for line in text.split("\n"))[:MAX_TEXT]


def is_about_file(text: str) -> bool:
    return _FILE_TAG.search(text) is not None


def file_text(text: str) -> str:
    """A file's opening comment as its docstring."""
    if not is_about_file(text) and _LICENCE.search(text):
        return ""
    return _FILE_TAG.sub("", text).strip()


def types_in(text: str) -> dict[str, str]:
    """Plain type names by parameter, and under "@returns" and "@type"."""
    return {
        name if tag == "param" else "@type" if tag == "type" else "@returns": written
        for tag, written, name in _TYPED_TAG.findall(text)
    }
