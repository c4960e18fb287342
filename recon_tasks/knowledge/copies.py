"""Code that is checked in, but that the project's authors don't edit. Internal."""

import re

from recon_tasks.knowledge.conventions import conventions_of

_VENDORED = "vendored", r"((?:.*?/)?(?:_vendor|_?vendored)|third_?party)/"
_BUILT = "generated", r"((?:(?!src/)[^/]+/)*?(?:build|dist))/lib/"


def copied_folder(path: str) -> tuple[str, str] | None:
    """The folder of copies that holds `path`, and whether they are `vendored` or `generated`."""
    if "/" in path:
        for role, pattern in (_VENDORED, *conventions_of(path).copies, _BUILT):
            if found := re.match(pattern, path):
                return found[1], role
    return None
