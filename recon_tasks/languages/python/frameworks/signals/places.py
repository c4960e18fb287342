"""The places of a signal: one for each sender that is listened to, and one for any. Internal.

A sender is told by a key: an id, a library's name for it, or a constant as Python writes it.
"""

from collections.abc import Iterable

from recon_tasks.languages.kit import channels
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.model import Call

ANY = ""


def or_subclass(sender: str) -> str:
    """The key of a sender that is this class or one below it, as `type(self)` is."""
    return f"{sender}+"


def send(part: Builder, source: str, line: int, signal: str, senders: Iterable[str]) -> None:
    for sender in (ANY, *senders):
        part.halves.append(Call(channels.signal(signal, sender), source, line, via="signal"))
