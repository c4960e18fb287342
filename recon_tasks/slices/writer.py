"""Plain data as YAML, with the same bytes everywhere. Internal.

PyYAML's fastest emitter was the largest cost of rendering, and every small update paid to import
it. So the layout is joined here, and PyYAML writes the text that needs escapes. The tests read any
text back with both of PyYAML's loaders.
"""

import re
from collections.abc import Callable
from typing import Any

from recon_tasks.slices.names import NOTICE

# YAML 1.1 and 1.2 together: anything that starts like a number, and the reserved words.
_NOT_TEXT = r"[-+.0-9]|(?i:y|n|yes|no|on|off|true|false|null|~|=|<<|)\Z"
_AS_SYNTAX = r"""[#,\[\]{}&*!|>'"%@` ]|[?:](?: |\Z)"""
_needs_quotes = re.compile(f"{_NOT_TEXT}|{_AS_SYNTAX}").match
_needs_quotes_inline = re.compile(r"[,?:\[\]{}]").search
_REMEMBERED = 50_000


class Inline(dict[str, Any]):
    """A mapping written on one line. A tuple is the same for a list."""


class Written(str):
    """A value that is YAML already, from `written`."""


class _Spellings(dict[str, str]):
    """How each text is written. Most of a slice is ids, and they recur."""

    def __init__(self, spell: Callable[[str], str]) -> None:
        self._spell = spell

    def __missing__(self, text: str) -> str:
        if len(self) > _REMEMBERED:
            self.clear()
        self[text] = spelled = self._spell(text)
        return spelled


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _spell(text: str) -> str:
    if not (text.isascii() and text.isprintable()) and _needs_escapes(text):
        from yaml import SafeDumper, dump

        options: Any = {"default_style": '"', "allow_unicode": True, "width": 2**30}
        return str(dump(text, Dumper=SafeDumper, **options)).removesuffix("\n")
    is_syntax = ": " in text or " #" in text or text.endswith((":", " "))
    is_word = len(text) > 5 and text[0].isalpha()  # as most are, and too long to be reserved
    return _quoted(text) if is_syntax or (not is_word and _needs_quotes(text)) else text


def _needs_escapes(text: str) -> bool:
    return any(
        letter < " " or "~" < letter < "\xa0" or "\ud7ff" < letter < "\ue000" or letter > "\ufffd"
        for letter in text
    ) or not set(text).isdisjoint("\u2028\u2029\ufeff")


def _spell_inline(text: str) -> str:
    spelled = _block[text]
    return _quoted(text) if spelled == text and _needs_quotes_inline(text) else spelled


_block, _flow = _Spellings(_spell), _Spellings(_spell_inline)


def to_yaml(document: dict[str, Any]) -> bytes:
    """The document under recon's header, with keys in the order given."""
    lines = [f"# {NOTICE}"]
    _add_mapping(document, "", "", lines)
    lines.append("")
    return "\n".join(lines).encode()


def written(value: Any) -> Written:
    """A value on one line, for the caller to use many times."""
    return Written(_inline(value))


def _add_mapping(mapping: dict[str, Any], start: str, indent: str, lines: list[str]) -> None:
    """`start` stands before the first key, and `indent` before the others."""
    for key, value in mapping.items():
        kind = type(value)
        if kind is str:
            lines.append(f"{start}{_block[key]}: {_block[value]}")
        elif kind is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int:
            lines.append(f"{start}{_block[key]}: [{value[0]}, {value[1]}]")  # each symbol's lines
        elif kind is list and value:
            lines.append(f"{start}{_block[key]}:")
            dash = f"{indent}- "
            for item in value:
                if type(item) is str:
                    lines.append(dash + _block[item])
                elif type(item) is Written:
                    lines.append(dash + item)
                elif type(item) is dict and item:
                    _add_mapping(item, dash, f"{indent}  ", lines)
                else:
                    lines.append(dash + _inline(item))
        elif kind is dict and value:
            lines.append(f"{start}{_block[key]}:")
            _add_mapping(value, f"{indent}  ", f"{indent}  ", lines)
        else:
            lines.append(f"{start}{_block[key]}: {_inline(value)}")
        start = indent


def _inline(value: Any) -> str:
    if type(value) in (int, Written):
        return str(value)
    if isinstance(value, tuple | list):
        return f"[{', '.join([_flow[it] if type(it) is str else _inline(it) for it in value])}]"
    if isinstance(value, dict):
        items = [
            f"{_flow[key]}: {_flow[it] if type(it) is str else _inline(it)}"
            for key, it in value.items()
        ]
        return f"{{{', '.join(items)}}}"
    if isinstance(value, str):
        return _flow[value]
    return "null" if value is None else str(value).lower()
