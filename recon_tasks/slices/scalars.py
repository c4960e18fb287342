"""A text as a YAML scalar that any reader takes for that text. Internal.

PyYAML writes the text that needs escapes. The tests read any text back with both of its loaders.
"""

import re
from collections.abc import Callable
from typing import Any

# YAML 1.1 and 1.2 together: anything that starts like a number, and the reserved words.
_NOT_TEXT = r"[-+.0-9]|(?i:y|n|yes|no|on|off|true|false|null|~|=|<<|)\Z"
_AS_SYNTAX = r"""[#,\[\]{}&*!|>'"%@` ]|[?:](?: |\Z)"""
_needs_quotes = re.compile(f"{_NOT_TEXT}|{_AS_SYNTAX}").match
_needs_quotes_inline = re.compile(r"[,?:\[\]{}]").search
_REMEMBERED = 50_000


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


def spell(text: str) -> str:
    """As `block`, for a text that is not likely to recur."""
    if not (text.isascii() and text.isprintable()) and _needs_escapes(text):
        from yaml import SafeDumper, dump

        options: Any = {"default_style": '"', "allow_unicode": True, "width": 2**30}
        return str(dump(text, Dumper=SafeDumper, **options)).removesuffix("\n")
    if ": " in text or " #" in text or text[-1:] in ": ":
        return _quoted(text)
    is_word = len(text) > 5 and text[0].isalpha()  # as most are, and too long to be reserved
    return text if is_word or not _needs_quotes(text) else _quoted(text)


def _needs_escapes(text: str) -> bool:
    return any(
        letter < " " or "~" < letter < "\xa0" or "\ud7ff" < letter < "\ue000" or letter > "\ufffd"
        for letter in text
    ) or not set(text).isdisjoint("\u2028\u2029\ufeff")


def _spell_inline(text: str) -> str:
    spelled = spell(text)
    return _quoted(text) if spelled == text and _needs_quotes_inline(text) else spelled


block = _Spellings(spell).__getitem__
"""A text as a key, or as a value that has its line to itself."""

flow = _Spellings(_spell_inline).__getitem__
"""A text inside brackets or braces."""
