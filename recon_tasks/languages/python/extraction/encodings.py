"""A source's encoding and line ends. Internal."""

import codecs
import re

_CODING = re.compile(rb"(?:[ \t\f]*(?:#[^\n]*)?\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")


def to_utf8(content: bytes) -> tuple[bytes, list[tuple[int, str]]]:
    """The source as UTF-8 with LF line ends and no BOM, and what stood in the way."""
    content = content.removeprefix(codecs.BOM_UTF8)
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    declared = _CODING.match(content)
    if not declared and content.isascii():
        return content, []
    problems = []
    encoding = "utf-8"
    if declared:
        name = declared[1].decode()
        # Editors add the kind of line end, and Python ignores it.
        encoding = re.sub(r"(?i)-(unix|dos|mac)$", "", name)
        try:
            if b"#a\n".decode(encoding, "replace") != "#a\n":
                raise LookupError
        except (LookupError, ValueError):
            line = declared[0].count(b"\n") + 1
            problems.append((line, f"unknown source encoding {name!r}; read as UTF-8"))
            encoding = "utf-8"
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        problems.append((line, f"not valid {encoding}; save it as UTF-8 or add a coding line"))
        text = content.decode(encoding, "replace")
    return text.encode("utf-8", "replace"), problems
