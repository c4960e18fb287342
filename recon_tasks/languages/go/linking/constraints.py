"""Build constraints: whether two files can be in one build. Internal.

No platform is preferred. A constraint is held as the set of all builds that meet it, one bit for
each system, architecture and choice of other tags.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

_UNIX = (
    "aix", "android", "darwin", "dragonfly", "freebsd", "hurd", "illumos", "ios", "linux",
    "netbsd", "openbsd", "solaris",
)  # fmt: skip
_SYSTEMS = (*_UNIX, "js", "nacl", "plan9", "wasip1", "windows", "zos")
_ARCHITECTURES = (
    "386", "amd64", "arm", "arm64", "loong64", "mips", "mips64", "mips64le", "mipsle", "ppc",
    "ppc64", "ppc64le", "riscv", "riscv64", "s390", "s390x", "sparc", "sparc64", "wasm",
)  # fmt: skip
_ALSO = {"android": "linux", "illumos": "solaris", "ios": "darwin"}
_PLATFORMS = len(_SYSTEMS) * len(_ARCHITECTURES)

MAX_TAGS = 8
MAX_WORDS = 300

_WORD = re.compile(r"[\w.]+|&&|\|\||[!()]")


def constraint_of(path: str, written: str) -> str:
    """A file's whole constraint: its `//go:build` line, and what its name ends with."""
    words = path.rpartition("/")[2].partition(".")[0].removesuffix("_test").split("_")[1:]
    parts = [words.pop()] if words and words[-1] in _ARCHITECTURES else []
    parts += words[-1:] if words and words[-1] in _SYSTEMS else []
    return " && ".join([*parts, f"({written})"] if written and parts else parts or [written])


def is_ignored(constraint: str) -> bool:
    """By custom such a file is in no build of its package."""
    return "ignore" in constraint and not can_meet(constraint, "!ignore")


@lru_cache(maxsize=10_000)
def can_meet(one: str, other: str) -> bool:
    """Whether some build meets both. It is true of those that are malformed or too large."""
    if not one or not other:
        return True
    words = _WORD.findall(f"({one}) && ({other})")
    known = _platforms()
    tags = sorted({it for it in words if it[0] not in "&|!()" and it not in known})
    if len(tags) > MAX_TAGS or len(words) > MAX_WORDS or words.count("(") != words.count(")"):
        return True
    block, choices = (1 << _PLATFORMS) - 1, range(1 << len(tags))
    every = sum(1 << choice * _PLATFORMS for choice in choices)
    builds = {it: known[it] * every for it in words if it in known}
    for bit, tag in enumerate(tags):
        builds[tag] = sum(block << it * _PLATFORMS for it in choices if it >> bit & 1)
    return bool(_either(words[::-1], builds) & block * every)


@cache
def _platforms() -> Mapping[str, int]:
    found: dict[str, int] = {}
    pairs = ((system, it) for system in _SYSTEMS for it in _ARCHITECTURES)
    for bit, (system, architecture) in enumerate(pairs):
        also = _ALSO.get(system, system), "unix" if system in _UNIX else system
        for tag in (system, architecture, *also):
            found[tag] = found.get(tag, 0) | 1 << bit
    return found


def _either(words: list[str], builds: Mapping[str, int]) -> int:
    """Reads from the end of `words`, up to a closing parenthesis."""
    earlier, current = 0, -1
    while words and (word := words.pop()) != ")":
        is_negated = False
        while word == "!" and words:
            is_negated, word = not is_negated, words.pop()
        if word == "||":
            earlier, current = earlier | current, -1
        elif word != "&&":
            value = _either(words, builds) if word == "(" else builds.get(word, -1)
            current &= ~value if is_negated else value
    return earlier | current
