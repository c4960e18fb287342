"""Values as bytes: MessagePack, and Zstandard around it. Internal.

Caches travel between machines, so nothing is pickled. A build with no change needs neither
library, so both are imported on first use.
"""

from _thread import _local
from functools import cache
from typing import Any


@cache
def _msgpack() -> Any:
    from msgspec import msgpack

    return msgpack


class _Zstandard(_local):
    """To make a context costs more than most values do, and one may serve only one thread."""

    def __init__(self) -> None:
        import zstandard

        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_zstandard = cache(_Zstandard)


def pack(value: Any) -> bytes:
    content: bytes = _msgpack().encode(value)
    return content


def unpack(content: bytes, shape: Any = Any) -> Any:
    return _msgpack().decode(content, type=shape)


def shrink(value: Any) -> bytes:
    return deflate(pack(value))


def deflate(content: bytes) -> bytes:
    return _zstandard().compress(content)


def inflate(content: bytes) -> bytes:
    return _zstandard().decompress(content)
