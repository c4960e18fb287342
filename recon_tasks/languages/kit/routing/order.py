"""Which of two routes a server tries first, where they are in different routers. Internal.

A file notes in what order it adds routes and mounts. The notes are read only for a request that
several routes fit, so moving a line redoes little.
"""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.msgpack import Decoder, encode

from recon_tasks.languages.kit.routing.mounts import MAX_NESTING, Mount, Note, Router, mount_topic
from recon_tasks.model import Node

Notes = Callable[[str], Sequence[tuple[str, bytes]]]


class Added(Struct, array_like=True, frozen=True):
    """A route, or else the router `child`, that is added to a router."""

    router: Router
    line: int
    child: str = ""  # its key


_decode = Decoder(list[Added]).decode
_decode_mount = Decoder(Mount).decode


def order_note(path: str, added: Sequence[Added]) -> Note:
    return f"order in {path}", encode(added)


def is_added_before(one: Node, other: Node, notes: Notes) -> bool | None:
    """It is known if one file adds both to the innermost router that they share."""
    places = _places(other, notes)
    for key, (path, line) in _places(one, notes).items():
        if key in places:
            there, other_line = places[key]
            return line < other_line if path == there and line != other_line else None
    return None


def _places(endpoint: Node, notes: Notes) -> dict[str, tuple[str, int]]:
    """For each router around an endpoint, from the inside: where the endpoint gets into it."""
    found: dict[str, tuple[str, int]] = {}
    path, child = endpoint.file or "", ""
    for _ in range(MAX_NESTING):
        added = [it for _, value in notes(f"order in {path}") for it in _decode(value)]
        steps = {it for it in added if it.child == child and (child or it.line == endpoint.line)}
        if len(steps) != 1 or (step := steps.pop()).router.key in found:
            break
        found[step.router.key] = path, step.line
        mounts = notes(mount_topic(step.router))
        paths = [at for at, value in mounts if not _decode_mount(value).is_test]
        if len(paths) != 1:
            break
        path, child = paths[0], step.router.key
    return found
