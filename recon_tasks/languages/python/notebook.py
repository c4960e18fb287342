"""The code in a Jupyter notebook, and the line of the file on which each piece lies. Internal."""

import json
import re
from contextlib import suppress
from typing import Any

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"(?P<key>\s*+:)?|[][{}]')
_BREAK = re.compile(r"\r\n?|\n")
_SOURCE = ['"cells"', "", '"source"']

Cell = list[tuple[int, str]]
"""Each line of a cell, after the line of the file that holds it."""


class NotANotebook(ValueError):
    def __init__(self, line: int = 1) -> None:
        self.line = line


def code_cells(text: str) -> list[Cell]:
    """The cells that hold code. There are none if the kernel is that of another language."""
    try:
        data = json.loads(text) if text.strip() else {"cells": []}
    except (ValueError, RecursionError) as error:
        raise NotANotebook(getattr(error, "lineno", 1)) from None
    cells = _at(data, "cells")
    if not isinstance(cells, list) or not all(isinstance(it, dict) for it in cells):
        raise NotANotebook
    metadata = _at(data, "metadata")
    language = _at(metadata, "kernelspec", "language") or _at(metadata, "language_info", "name")
    if language and "python" not in str(language).lower():
        return []
    stored = zip(cells, _sources(text), strict=False)
    return [_lines(pieces) for cell, pieces in stored if pieces and cell.get("cell_type") == "code"]


def code_alone(text: str) -> str:
    """The file with only its code, without quotes, and every other line empty."""
    lines: list[list[str]] = [[] for _ in range(text.count("\n") + 1)]
    with suppress(NotANotebook):
        for cell in code_cells(text):
            for line, code in cell:
                lines[line - 1].append(code)
    return "\n".join(map(" ⏎ ".join, lines)).encode(errors="replace").decode()


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _sources(text: str) -> list[Cell]:
    """For each cell, the strings of its `source`. A JSON parser does not say where they are."""
    found: list[Cell] = []
    keys: list[str] = []  # the last one in each open object, and nothing for an array
    line, counted = 1, 0
    for token in _TOKEN.finditer(text):
        first = text[token.start()]
        if first in "[{":
            if keys == _SOURCE[:2]:
                found.append([])
            keys.append("")
        elif first in "]}":
            keys.pop()
        elif token["key"]:
            keys[-1] = text[token.start() : token.start("key")]
        elif keys[:3] == _SOURCE:
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            found[-1].append((line, json.loads(token[0])))
    return found


def _lines(pieces: Cell) -> Cell:
    """Jupyter stores a string for each line, but the format lets strings end anywhere."""
    lines: list[tuple[int, list[str]]] = []
    is_open = False
    for line, piece in pieces:
        parts = _BREAK.split(piece)
        is_ended = len(parts) > 1 and not parts[-1]
        if is_open:
            lines[-1][1].append(parts.pop(0))
        lines += [(line, [part]) for part in parts[: len(parts) - is_ended]]
        is_open = not is_ended
    return [(line, "".join(parts)) for line, parts in lines]
