"""Lists of `.gitignore` patterns. Internal.

Every command walks the tree, so a list is compiled into two expressions and costs two matches a
path. A library that tries each pattern in turn would cost more than the rest of the walk. The
tests hold this against `git check-ignore`.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

_TOKEN = re.compile(r"\\.|\*+|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|.", re.DOTALL)
_MEMBER = re.compile(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_CLASSES = {
    "alnum": "a-zA-Z0-9", "alpha": "a-zA-Z", "blank": r" \t", "digit": "0-9", "lower": "a-z",
    "space": r"\s", "upper": "A-Z", "xdigit": "0-9a-fA-F",
}  # fmt: skip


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
        return re.compile(text or "(?!)", re.DOTALL), [-1, *numbers]

    def match(self, path: str, name: str) -> bool | None:
        """True if matched, False if matched by a `!` pattern. A folder's path and name end in /."""
        last = -1
        if found := self._names.match(name):
            last = self._name_rules[found.lastindex or 0]
        if found := self._paths.match(path):
            last = max(last, self._path_rules[found.lastindex or 0])
        return None if last < 0 else not self._rules[last].negated


def _parse(line: str) -> _Rule | None:
    pattern = line.rstrip(" ")
    if pattern.endswith("\\") and pattern != line:
        pattern += " "
    if pattern.startswith("#"):
        return None
    negated = pattern.startswith("!")
    pattern = pattern.removeprefix("!")
    ending = "/" if pattern.endswith("/") else "/?"
    pattern = pattern.removesuffix("/")
    if not pattern:
        return None
    *folders, last = pattern.removeprefix("/").split("/")
    expression = "".join("(?:[^/]+/)*" if part == "**" else f"{_name(part)}/" for part in folders)
    expression += ".+" if last == "**" else f"(?=[^/]){_name(last)}"
    return _Rule(expression + ending, "/" in pattern, negated)


def _name(pattern: str) -> str:
    runs = [""]
    for token in _TOKEN.findall(pattern):
        if token[0] == "*":
            runs.append("")
        elif token == "?":
            runs[-1] += "[^/]"
        elif token[0] == "[":
            runs[-1] += _bracket(token)
        else:
            runs[-1] += re.escape(token[-1])
    if len(runs) == 1:
        return runs[0]
    # Atomic groups keep a pattern with many stars from backtracking without end.
    middle = "".join(f"(?>[^/]*?{run})" for run in runs[1:-1])
    return f"{runs[0]}{middle}[^/]*{runs[-1]}"


def _bracket(token: str) -> str:
    negated = token[1:2] in ("!", "^")
    members = ""
    for name, first, last in _MEMBER.findall(token[1 + negated : -1]):
        if name:
            members += _CLASSES.get(name, "")
        else:
            members += re.escape(first) + (f"-{re.escape(last)}" if last > first else "")
    return f"(?!/)[{'^' * negated}{members}]" if members else "(?!)"
