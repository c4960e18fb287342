"""Paths inside the project, and the patterns that settings files match them with. Internal."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

_TEST_PATH = re.compile(
    r"(?:^|/)(?:tests?|spec|e2e|cypress|__tests__|__mocks__)/"
    r"|[./-](?:test|spec|cy|stories|test-d|e2e-spec)\.[cm]?[jt]sx?$|^test\.[cm]?[jt]s$"
)
_UNUSUAL = re.compile(r"/\.{0,2}/|\\").search
_BRACES = re.compile(r"\{([^{}]*)\}")
_MAX_FORMS = 1000


def is_test_file(path: str) -> bool:
    return _TEST_PATH.search(path) is not None


def join(folder: str, path: str) -> str:
    """`path` as seen from `folder`. The root is ""."""
    joined = f"{folder}/{path.removeprefix('./')}" if folder else path.removeprefix("./")
    if not _UNUSUAL(f"/{joined}/"):
        return joined
    joined = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if joined == "." else joined


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def upwards(folder: str) -> Iterator[str]:
    """A folder and each above it, up to the root."""
    while folder:
        yield folder
        folder = parent(folder)
    yield ""


def below(folder: str, path: str) -> str | None:
    """`path` from `folder`, if it is in there."""
    if not folder:
        return path
    return path[len(folder) + 1 :] if f"{path}/".startswith(f"{folder}/") else None


def best_match(patterns: Iterable[str], text: str) -> tuple[str, str] | None:
    """The pattern that fits with the longest start, and what its one `*` stands for."""
    found = []
    for pattern in patterns:
        start, star, end = pattern.partition("*")
        if not star and pattern == text:
            return pattern, ""
        if star and text.startswith(start) and text[len(start) :].endswith(end):
            found.append((len(start), len(end), pattern, text[len(start) : len(text) - len(end)]))
    return max(found)[2:] if found else None


def expanded(glob: str) -> list[str]:
    """`a/*` and `b/*` for `{a,b}/*`. A pattern that has too many forms has none."""
    done, waiting = list[str](), [glob]
    for _ in range(_MAX_FORMS):
        if not waiting:
            return done
        glob = waiting.pop()
        if found := _BRACES.search(glob):
            before, after = glob[: found.start()], glob[found.end() :]
            waiting += [before + option + after for option in found[1].split(",")]
        else:
            done.append(glob)
    return []


def matches(glob: str, path: str) -> bool:
    """Whether `path` fits a pattern with `*`, `?` and `**`."""
    return _expression(glob).fullmatch(f"{path}/") is not None


@lru_cache(maxsize=1024)
def _expression(glob: str) -> re.Pattern[str]:
    expression = ""
    for piece in re.sub(r"(?:\*\*/)+", "**/", glob).split("/"):
        if piece == "**":
            expression += "(?:[^/]+/)*"
        else:
            # Atomic groups keep a pattern with many stars from backtracking without end.
            first, *rest = (
                re.escape(text).replace(r"\?", "[^/]") for text in f"{piece}/".split("*")
            )
            expression += first + "".join(f"(?>[^/]*?{text})" for text in rest)
    return re.compile(expression)
