"""How the outlined languages write comments and name their files. Internal."""

from collections.abc import Mapping
from typing import ClassVar

from recon_tasks.languages import Conventions

_SLASHES = ("//", "/*", "* ", "*/")


class _Outlined(Conventions):
    comments: ClassVar[tuple[str, ...]] = _SLASHES
    preamble: ClassVar[tuple[str, ...]] = (*_SLASHES, "#[", "@", "template")
    titles: ClassVar[Mapping[str, str]] = {
        "c": "C", "cpp": "C++", "csharp": "C#", "kotlin": "Kotlin",
        "php": "PHP", "ruby": "Ruby", "rust": "Rust", "shell": "Shell",
    }  # fmt: skip


class _C(_Outlined):
    pass


class _CSharp(_Outlined):
    preamble = (*_SLASHES, "[")


class _Kotlin(_Outlined):
    pass


class _Php(_Outlined):
    pass


class _Rust(_Outlined):
    fronts = ("mod.rs", "lib.rs")


class _Ruby(_Outlined):
    comments = preamble = ("#",)


class _Shell(_Outlined):
    comments = preamble = ("#",)


# The core tells languages apart by the class of their conventions.
CONVENTIONS: Mapping[str, type[Conventions]] = {
    "c": _C, "cpp": _C, "csharp": _CSharp, "kotlin": _Kotlin,
    "php": _Php, "ruby": _Ruby, "rust": _Rust, "shell": _Shell,
}  # fmt: skip
