"""An artifact's name and format. Internal.

An artifact is a MessagePack array. Declarations and body are compressed apart, so that `merge`
copies the declarations into the store unread, and a lookup inflates no body.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from recon_tasks.errors import ReconError
from recon_tasks.model import Facts
from recon_tasks.store.disk.folder import TEMPORARY, Folder
from recon_tasks.store.disk.packing import inflate, pack, shrink, unpack

FOLDER = "artifacts"
SUFFIX = ".facts"

_UNSAFE = re.compile(r"[^\w.-]", re.ASCII)


class Artifact(NamedTuple):
    language: str
    problems: list[tuple[int, str]]
    skipped: str
    declarations: bytes
    body: bytes  # empty if the language failed, so that there is nothing to link


@lru_cache(maxsize=100_000)
def artifact_name(path: str) -> str:
    name = _UNSAFE.sub("_", path.rpartition("/")[2][-40:])
    return f"{xxh3_64_hexdigest(path.encode())}-{name}{SUFFIX}"


def is_artifact(name: str) -> bool:
    """Whether recon wrote a file of this name in the artifacts' folder."""
    return name.endswith(SUFFIX) or name == TEMPORARY


def encode(language: str, facts: Facts, *, linkable: bool = True) -> bytes:
    return pack(
        Artifact(
            language,
            sorted({(int(line), str(message)) for line, message in facts.problems}),
            str(facts.skipped),
            shrink({str(key): value for key, value in facts.declarations.items()}),
            shrink(facts.body) if linkable else b"",
        )
    )


def decode(content: bytes) -> Artifact:
    return Artifact(*unpack(content))


def load(folder: Folder, path: str, digest: str | None) -> Artifact:
    """The artifact of the source at `path`, which must be the one with this digest."""
    content = folder.read(artifact_name(path))
    if content is None or xxh3_128_hexdigest(content) != digest:
        raise ReconError(f"the artifact of {path} is out of date; run the whole build, without -s")
    return decode(content)


def decode_body(body: bytes) -> Any:
    return unpack(inflate(body))


class Declarations(Mapping[str, Any]):
    """A file's declarations, each decoded when it is asked for."""

    def __init__(self, content: bytes) -> None:
        from msgspec import Raw, msgpack

        self._decode = msgpack.decode
        self._raw = msgpack.decode(inflate(content), type=dict[str, Raw])

    def __getitem__(self, key: str) -> Any:
        return self._decode(self._raw[key])

    def get(self, key: str, default: Any = None) -> Any:
        raw = self._raw.get(key)
        return default if raw is None else self._decode(raw)

    def __iter__(self) -> Iterator[str]:
        return iter(self._raw)

    def __len__(self) -> int:
        return len(self._raw)

    def differences(self, other: "Declarations") -> list[str]:
        """The keys that one lacks or that the two answer differently."""
        ours, theirs = self._raw, other._raw
        return sorted(key for key in ours.keys() | theirs if ours.get(key) != theirs.get(key))
