"""A block of the page's data as bytes, which `assets/data.js` reads. Internal.

A block is JSON, but a browser takes long to parse a value for each node or edge. Those are
*columns*, which follow the JSON as plain bytes, and are read only when a view first asks for them.
"""

import sys
import zlib
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import sub
from typing import Any, NamedTuple

import msgspec

Block = dict[str, Any]
"""What JSON can hold. It and the dicts in it may also have columns as values."""

_GZIP = 31  # zlib's own gzip header holds no time


class Column(NamedTuple):
    """Numbers, or pieces of text with those numbers as their lengths."""

    form: str
    numbers: Sequence[int]
    text: bytes = b""


def integers(values: Sequence[int]) -> Column:
    """None may be negative."""
    return Column("integers", values)


def offsets(values: Iterable[int]) -> Column:
    """Integers of either sign. The lowest bit holds it."""
    return Column("offsets", [it << 1 ^ it >> 31 for it in values])


def series(values: Sequence[int]) -> Column:
    """Integers that mostly lie near the one before."""
    return offsets(map(sub, values, (0, *values)))._replace(form="series")


def strings(values: Sequence[str]) -> Column:
    """JavaScript counts a length in units of UTF-16."""
    lengths = [len(it) if it.isascii() else len(it.encode("utf-16-le")) // 2 for it in values]
    return Column("strings", lengths, "".join(values).encode())


def records(values: Mapping[int, Any]) -> Column:
    """JSON for some of the nodes, each decoded on its own. Lengths are in bytes."""
    texts = [b""] * (max(values, default=-1) + 1)
    for number, value in values.items():
        texts[number] = msgspec.json.encode(value)
    return Column("records", list(map(len, texts)), b"".join(texts))


def packed(block: Block) -> bytes:
    """Gzipped: a line of JSON with the block and where its columns go, then each column."""
    found: list[tuple[tuple[str, ...], Column]] = []
    plain = _without_columns(block, (), found)
    places, pieces = [], list[bytes]()
    for path, (form, numbers, text) in found:
        planes = list(_planes(numbers))
        places.append((path, form, len(numbers), len(planes), len(text)))
        pieces += *planes, text
    header, packer = msgspec.json.encode((plain, places)) + b"\n", zlib.compressobj(5, wbits=_GZIP)
    # Each piece has other frequent bytes, and a flush lets it have a code of its own.
    content = b"".join(packer.compress(it) + packer.flush(zlib.Z_BLOCK) for it in (header, *pieces))
    return content + packer.flush()


def _without_columns(
    block: Block, path: tuple[str, ...], found: list[tuple[tuple[str, ...], Column]]
) -> Block:
    plain = {}
    for key, value in block.items():
        if isinstance(value, Column):
            found.append(((*path, key), value))
        elif isinstance(value, dict):
            plain[key] = _without_columns(value, (*path, key), found)
        else:
            plain[key] = value
    return plain


def _planes(numbers: Sequence[int]) -> Iterator[bytes]:
    """The lowest byte of every number, then the next of each, as far as any has one."""
    words = array("I", iter(numbers))  # given bytes, it would take four for a number
    if sys.byteorder == "big":
        words.byteswap()
    content = words.tobytes()
    for plane in range((max(numbers, default=0).bit_length() + 7) // 8):
        yield content[plane :: words.itemsize]
