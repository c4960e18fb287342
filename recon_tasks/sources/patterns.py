"""Lists of `.gitignore` patterns. Internal.

Every command walks the tree, so a list is compiled into two expressions and costs two matches a
path. A library that tries each pattern in turn would cost more than the rest of the walk. The
tests hold this against `git check-ignore`.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

_TOKEN = re.compile(
    r"\\.|\*+|\[[!^]?+\]?+(?:\[:\w*:\]|\\.|[^\]\\])*+\]|.",
    re.DOTALL | re.ASCII,
)
_MEMBER = re.compile(r"\[:(\w*):\]|\\?(.)(?:-\\?(.))?", re.DOTALL | re.ASCII)
_CLASSES = {
    "alnum": "a-zA-Z0-9", "alpha": "a-zA-Z", "blank": r" \t", "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9", "graph": "!-~", "lower": "a-z", "print": " -~", "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r", "upper": "A-Z", "xdigit": "0-9a-fA-F",
}  # fmt: skip
_NOTHING = "(?!)"


class _Rule(NamedTuple):
    expression: str
    anchored: bool  # matches the whole path, not the last name
    negated: bool


class Patterns:
    """Patterns relative to one folder, where the last that matches decides."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._rules = [rule for line in lines if (rule := _parse(line))]
        self._names, self._name_rules = self._compile(anchored=False)
        self._paths, self._path_rules = self._compile(anchored=True)

    def _compile(self, *, anchored: bool) -> tuple[re.Pattern[str], list[int]]:
        numbers = [n for n, rule in enumerate(self._rules) if rule.anchored == anchored][::-1]
        # The empty group tells which rule matched. At the end, it costs nothing on a miss.
        text = "|".join(rf"{self._rules[n].expression}\Z()" for n in numbers)
        return re.compile(text or _NOTHING, re.DOTALL), [-1, *numbers]

    def match(self, path: str, name: str) -> bool | None:
        """True if matched, False if matched by a `!` pattern. A folder's path and name end in /."""
        if not path.isascii():
            path, name = _as_bytes(path), _as_bytes(name)
        last = -1
        if found := self._names.match(name):
            last = self._name_rules[found.lastindex or 0]
        if found := self._paths.match(path):
            last = max(last, self._path_rules[found.lastindex or 0])
        return None if last < 0 else not self._rules[last].negated


def _as_bytes(text: str) -> str:
    """git matches bytes, so `?` stands for one byte of a longer letter."""
    return text.encode("utf-8", "surrogateescape").decode("latin-1")


def _parse(line: str) -> _Rule | None:
    line = _as_bytes(line.removesuffix("\r"))
    pattern = line.rstrip(" ")
    if pattern != line and (len(pattern) - len(pattern.rstrip("\\"))) % 2:
        pattern += " "
    if pattern.startswith("#"):
        return None
    negated = pattern.startswith("!")
    pattern = pattern.removeprefix("!")
    ending = "/" if pattern.endswith("/") else "/?"
    pattern = pattern.removesuffix("/")
    if not pattern:
        return None
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(pattern.removeprefix("/")):
        if token in ("/", "\\/"):
            parts.append([])
        else:
            parts[-1].append(token)
    *folders, last = parts
    runs = [""]  # of folders, between one `**` and the next
    for part in folders:
        if _is_any_depth(part):
            runs.append("")
        else:
            runs[-1] += f"{_name(part)}/"
    expression = _join(runs, "(?:[^/]+/)*")
    expression += ".+" if _is_any_depth(last) else f"(?=[^/]){_name(last)}"
    return _Rule(expression + ending, "/" in pattern, negated)


def _is_any_depth(tokens: list[str]) -> bool:
    return len(tokens) == 1 and tokens[0].startswith("**")


def _join(runs: list[str], star: str) -> str:
    """Atomic groups keep a pattern with many stars from backtracking without end."""
    if len(runs) == 1:
        return runs[0]
    middle = "".join(f"(?>{star}?{run})" for run in runs[1:-1])
    return f"{runs[0]}{middle}{star}{runs[-1]}"


def _name(tokens: list[str]) -> str:
    runs = [""]
    for token in tokens:
        if token[0] == "*":
            runs.append("")
        elif token == "?":
            runs[-1] += "[^/]"
        elif token in ("[", "\\"):  # left open
            return _NOTHING
        elif token[0] == "[":
            runs[-1] += _bracket(token)
        else:
            runs[-1] += re.escape(token[-1])
    return _join(runs, "[^/]*")


def _bracket(token: str) -> str:
    negated = token[1:2] in ("!", "^")
    members = ""
    for name, first, last in _MEMBER.findall(token[1 + negated : -1]):
        if first:
            members += re.escape(first) + (f"-{re.escape(last)}" if last > first else "")
        elif name in _CLASSES:
            members += _CLASSES[name]
        else:
            return _NOTHING
    return f"(?!/)[{'^' * negated}{members}]"
