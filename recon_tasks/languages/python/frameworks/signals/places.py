"""The places of a signal: one for each sender that is listened to, and one for any. Internal.

A sender is told by a key: an id, a library's name for it, or a constant as Python writes it.
"""

from collections.abc import Iterable, Sequence

from recon_tasks.languages.kit import channels
from recon_tasks.languages.kit.builder import Builder, record
from recon_tasks.model import Call, Put

ANY = ""


def or_subclass(sender: str) -> str:
    """The key of a sender that is this class or one below it, as `type(self)` is."""
    return f"{sender}+"


def send(part: Builder, source: str, line: int, signal: str, senders: Iterable[str]) -> None:
    for sender in (ANY, *senders):
        send_as(part, source, line, signal, sender)


def send_as(part: Builder, source: str, line: int, signal: str, sender: str) -> None:
    """Send only to the receivers of one sender."""
    place = channels.signal(signal, sender)
    part.halves.append(record(Call, (place, source, line, "", "signal", "")))


def confine(part: Builder, connections: Sequence[tuple[Put, int]]) -> None:
    """Add receivers that hear only what the function that connects each sends, up to a line."""
    sends: dict[tuple[str, str], list[Call]] = {}
    for half in part.halves if connections else ():
        if type(half) is Call:
            sends.setdefault((half.source, half.place), []).append(half)
    for put, last_line in connections:
        own = sends.get((put.source, put.place), ())
        if heard := [it for it in own if put.line <= it.line <= last_line]:
            private = f"{put.place} in {put.source} to {put.target}"
            part.halves.append(put._replace(place=private))
            part.halves += [it._replace(place=private) for it in heard]
