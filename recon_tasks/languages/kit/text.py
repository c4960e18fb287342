"""Strings with holes: what is known of a string that code computes. Internal.

A *text* has UNKNOWN for each piece that can't be known. A language follows names, across files, to
the pieces of a string, and folds their texts with these functions. Where the code chooses, a
string has several texts.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, product

from recon_tasks.model import UNKNOWN

MAX_TEXTS = 16
MAX_LENGTH = 1000

_HOLES = re.compile(f"(?:{re.escape(UNKNOWN)})+")


def merged(text: str) -> str:
    """The text with one hole for each run of them."""
    return _HOLES.sub(UNKNOWN, text)


def joined(pieces: Iterable[Sequence[str]]) -> list[str]:
    """The texts of a concatenation, from each piece's. It stops once `either` has too many."""
    choices = product(*[texts or [UNKNOWN] for texts in pieces])
    return ["".join(chosen) for chosen in islice(choices, MAX_TEXTS + 1)]


def either(texts: Iterable[str], most: int = MAX_TEXTS) -> list[str]:
    """The different texts among these. One hole stands for too many, or too long a one."""
    found = dict.fromkeys(map(merged, texts))
    is_small = len(found) <= most and all(len(text) <= MAX_LENGTH for text in found)
    return list(found) if is_small else [UNKNOWN]


def only(texts: Sequence[str], default: str = UNKNOWN) -> str:
    """The one text of a string: a hole if it has several, and `default` if it has none."""
    return default if not texts else texts[0] if len(texts) == 1 else UNKNOWN
