"""Code that is checked in, but that the project's authors don't edit. Internal."""

import re

# `vendor` and `build` also name an app's own parts, so they count only with a second sign.
_COPY = re.compile(
    r"(?P<vendored>(?:.*?/)?(?:_vendor|_?vendored)|third_?party"
    r"|(?:(?:.*/)?(?:static|assets|public|lib|js)/)?vendor(?=/.*\.js$))/"
    r"|(?P<generated>(?:(?!src/)[^/]+/)*?(?:build|dist))/(?:.*\.(?:[cm]?js|d\.[cm]?ts)$|lib/)"
)


def copied_folder(path: str) -> tuple[str, str] | None:
    """The folder of copies that holds `path`, and whether they are `vendored` or `generated`."""
    found = _COPY.match(path)
    return (found[role], role) if found and (role := found.lastgroup) else None
