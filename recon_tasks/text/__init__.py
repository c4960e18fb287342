"""Answers and reports as lines of text, for the terminal, doit and MCP alike. Internal.

A line about a node starts with `file:line`, which an editor can open and recon takes as a target.
There is no colour, so a pipe gets what a terminal does.
"""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from recon_tasks.model import SEPARATOR

_WIDTH = 120
_CONTROLS = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """One line with no control letters, so that a name can't steer the terminal."""
    return text if text.isprintable() else re.sub(_CONTROLS, _escaped, text)


def _escaped(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\x{code:02x}" if code < 256 else f"\\u{code:04x}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


class Located(Protocol):
    """Any record that starts as a node does."""

    @property
    def id(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def file(self) -> str | None: ...
    @property
    def line(self) -> int | None: ...


class Audience(NamedTuple):
    """Who an answer is written for."""

    root: str | None = None  # None if paths stay as they are, relative to the root
    in_shell: bool = True  # else options are a tool's arguments

    @classmethod
    def in_folder(cls, root: str) -> "Audience":
        """A user of the shell, whose paths start at the working folder."""
        try:
            return cls(None if os.path.samefile(root, os.curdir) else root)
        except OSError:
            return cls()

    def path(self, file: str) -> str:
        if self.root is None:
            return file
        whole = os.path.join(self.root, file)
        try:
            relative = os.path.relpath(whole)
        except (OSError, ValueError):  # no working folder, or one on another drive
            return whole
        return min(relative, whole, key=len).replace(os.sep, "/")

    def at(self, file: str | None, line: int | None) -> str:
        return f"{self.path(file)}:{line or 1}" if file else "-"

    def row(self, node: Located, lines: Sequence[int] = ()) -> str:
        """A node at its own line, or at the first of `lines`."""
        return f"{self.at(node.file, lines[0] if lines else node.line)}  {label(node)}"

    def option(self, name: str, value: object = None) -> str:
        if self.in_shell:
            return f"--{name}" if value is None else f"--{name} {value}"
        return f"{name}={'true' if value is None else value}"

    def rest(self, total: int, shown: int, indent: str = "") -> Iterator[str]:
        if total > shown:
            yield f"{indent}... {total - shown:,} more; {self.option('limit', total)} lists all"


def name_in(id: str) -> str:
    """The shortest name that tells a node from the others in its file."""
    if id.startswith("external:"):
        return id.split(":", 2)[2]
    return id.partition(SEPARATOR)[2] or id


def label(node: Located) -> str:
    return f"({node.kind})" if node.id == node.file else name_in(node.id)


def some(items: Sequence[object], most: int = 6) -> str:
    listed = ", ".join(map(str, items[:most]))
    return f"{listed} and {len(items) - most:,} more" if len(items) > most else listed


def clipped(text: str, width: int = _WIDTH) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def signed(name: str, signature: str) -> str:
    """A signature that is a whole declaration, as Java's is, gets the name in its own place."""
    plain = name.partition("(")[0].partition("#")[0].rpartition(" ")[2]
    head, opening, rest = signature.partition("(")
    words = head.split(" ")
    short, names = plain.rpartition(".")[2], [word.partition("<")[0] for word in words]
    if signature[:1].isalpha() and short in names and (opening or names.index(short)):
        at = names.index(short)
        words[at] = plain + words[at].removeprefix(short)
        return " ".join(words) + clipped(opening + rest)
    space = "" if signature[:1] in "([<:" else " "
    return f"{name}{space}{clipped(signature)}"
