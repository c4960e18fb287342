"""The signatures of the library classes through which a project's own types flow. Internal.

`orders.stream().map(o -> o.total())` calls the project's `total` only because of how `stream` and
`map` are declared. So these are written as Java and read like any source, a package at a time.

A class lists only some of its methods, unless it is in WHOLE. Where it lists a name, it has all
overloads that give another type. Where it lists one of these classes' subtypes, it says so.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from recon_tasks.languages.java.linking.library import jdk, third_party
from recon_tasks.languages.java.linking.types import LIBRARY

_SOURCES = jdk.SOURCES | third_party.SOURCES
_IMPORTS = "import java.util.*; import java.util.function.*; import java.util.stream.*;"

WHOLE = jdk.WHOLE | third_party.WHOLE
"""The classes that list every method which a subclass inherits."""


@cache
def _names(package: str) -> frozenset[str]:
    return frozenset(re.findall(r"(?m)^(?:class|interface) (\w+)", _SOURCES[package]))


def path_of_class(package: str, name: str) -> str | None:
    return LIBRARY + package if package in _SOURCES and name in _names(package) else None


@cache
def declarations(path: str) -> Mapping[str, Any]:
    from recon_tasks.languages.java.extraction.files import read_file

    package = path.removeprefix(LIBRARY)
    return read_file(f"package {package}; {_IMPORTS} {_SOURCES[package]}".encode()).declarations
