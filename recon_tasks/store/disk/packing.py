"""Values as bytes: MessagePack, and Zstandard around it. Internal.

Caches travel between machines, so nothing is pickled. A build with no change needs neither
library, so both are imported on first use.
"""

from functools import cache
from typing import Any


@cache
def _libraries() -> tuple[Any, Any]:
    import zstandard
    from msgspec import msgpack

    return msgpack, zstandard


def pack(value: Any) -> bytes:
    content: bytes = _libraries()[0].encode(value)
    return content


def unpack(content: bytes, shape: Any = Any) -> Any:
    return _libraries()[0].decode(content, type=shape)


def shrink(value: Any) -> bytes:
    """`pack`, compressed."""
    content: bytes = _libraries()[1].compress(pack(value), 3)
    return content


def inflate(content: bytes) -> bytes:
    """What `pack` gave, from what `shrink` did."""
    packed: bytes = _libraries()[1].decompress(content)
    return packed
