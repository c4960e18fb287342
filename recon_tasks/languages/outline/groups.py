"""Imports that list several names in braces, as those of Rust and PHP do. Internal."""

import re
from collections.abc import Iterator

_LONGEST_PREFIX = 500


def spread(text: str) -> Iterator[str]:
    """`a::{b, c::{d as e}}` holds `a::b` and `a::c::d`."""
    prefixes, name = [""], ""
    for piece in (*re.split(r"([{},])", text), ","):
        if piece == "{":
            prefixes.append((prefixes[-1] + name)[:_LONGEST_PREFIX])
        elif piece in (",", "}") and name:
            yield prefixes[-1] + name
        if piece == "}" and len(prefixes) > 1:
            prefixes.pop()
        name = "" if piece in "{}," else piece.partition(" as ")[0].replace(" ", "")
