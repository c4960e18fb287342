"""Text from analysed code, written so that Markdown and Mermaid only show it. Internal."""

import re

_MARKDOWN = re.compile(r"[\\`*\[\]<>~$#]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_CODE = re.compile(
    r"(?::\w+:)?(?<!`)(``?)~?(?P<code>[^`]+)\1(?!`)"
    r"|(?:\b[a-z]+://|\bwww\.|(?<![\w.+-])[\w.+-]*@(?=\w))[^\s`]*[\w/]"
)
# An underscore before a letter can only open emphasis, and none is left that could close it.
_MERMAID = re.compile(r"[^\w ./,()-]|_(?![^\W_])|(?<=direction) |^-|(?<=^\d)[.)]")
_JOINERS = "\u200c\u200d"  # Persian, the Indic scripts and emoji are spelled with them


def code(text: str) -> str:
    """A Markdown code span. Put it in a table only through `row`."""
    text = _visible(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    space = " " * (len(fence) > 1 or not text)
    return f"{fence}{space}{text}{space}{fence}"


def literal(text: str) -> str:
    """A name or path: as it is, or in a code span if Markdown would make something of it."""
    return code(text) if _MARKDOWN.search(text) or _CODE.search(text) else _visible(text)


def prose(text: str) -> str:
    """Markdown for a sentence that does not start its line.

    Its code spans stay such, and an address becomes one.
    """
    text, end, written = _visible(text), 0, ""
    for found in _CODE.finditer(text):
        before = _MARKDOWN.sub(r"\\\g<0>", text[end : found.start()])
        written += before or " " * bool(end)  # two spans that touch would be read as one
        written += code(found["code"] or found[0])
        end = found.end()
    return written + _MARKDOWN.sub(r"\\\g<0>", text[end:])


def row(*cells: str) -> str:
    """A table row. A bar ends a cell even inside a code span, unless it has a backslash."""
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def label(text: str) -> str:
    """For Mermaid, with a numeric entity for each letter that could mean something there."""
    return _MERMAID.sub(lambda found: f"#{ord(found[0])};", _visible(text).strip()) or "#32;"


def _visible(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _JOINERS else "\ufffd" for c in text)
