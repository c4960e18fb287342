"""What a path says in Maven's and Gradle's layouts. Internal."""

import re

_SOURCE_SET = re.compile(r"(?:^|/)src/([^/]+)/(?:java\d*|resources)/")
_TEST_SET = re.compile(r"test|it$|.*(?:Test|-test)|e2e")
_TEST_ELSEWHERE = re.compile(r"(?:^|/)(?:tests?|javatests)/|[a-z\d](?:Tests?|IT)\.java$")


def module_of(path: str) -> str | None:
    """The folder above `src/main/java` or the like. "" is the root."""
    found = _SOURCE_SET.search(path)
    return path[: found.start()] if found else None


def source_set(path: str) -> str:
    """`main`, `test` or another; "" outside such a layout."""
    found = _SOURCE_SET.search(path)
    return found[1] if found else ""


def in_source_set(path: str) -> str:
    """The path from the root of its packages, if the layout shows that."""
    found = _SOURCE_SET.search(path)
    return path[found.end() :] if found else ""


def is_in_test_set(path: str) -> bool:
    return bool(_TEST_SET.match(source_set(path)))


def is_test_file(path: str) -> bool:
    return is_in_test_set(path) if source_set(path) else bool(_TEST_ELSEWHERE.search(path))


def below(folder: str, rest: str) -> str:
    return f"{folder}/{rest}" if folder else rest
