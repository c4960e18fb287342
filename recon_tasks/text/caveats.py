"""The lines that say what an answer may lack. Internal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from recon_tasks.text import Audience, clipped, counted, some

if TYPE_CHECKING:
    from recon_tasks.query.trace.caveats import Caveat, Mention

_PLACES = 3


def caveat_lines(caveats: Iterable[Caveat], audience: Audience) -> Iterator[str]:
    follows = f"; {audience.option('possible')} follows them"
    for kind, places in caveats:
        count, where = len(places), places_text(places, audience)
        yield {
            "unresolved_calls": f"not known: {counted(count, 'unresolved call')} with a name"
            f" from this answer, at {where}",
            "unlinked_requests": f"not known: {counted(count, 'unlinked request')} could belong"
            f" here, at {where}",
            "unread_files": f"not known: a name from this answer is in {counted(count, 'file')}"
            f" that recon does not read, at {where}",
            "outlined_files": f"not known: a name from this answer is in {counted(count, 'file')}"
            f" that recon only outlines, at {where}",
            "outlined": f"not known: calls to and from {where}, since recon only outlines that"
            " language; search for the name instead",
            "test_namesakes": f"test code has this name too, at {where}",
            "unfollowed_holders": f"not followed: the callers of {counted(count, 'definition')}"
            f" with the model in hand but no word of the field, at {where}{follows}",
        }[kind]


def places_text(places: Sequence[Mention], audience: Audience, *, named: bool = True) -> str:
    texts = [audience.at(it.file, it.line) + f" `{clipped(it.name, 60)}`" * named for it in places]
    return some(texts, _PLACES)


def beside_count(caveats: Sequence[Caveat], audience: Audience) -> tuple[str, list[str]]:
    """For an answer that counts its unresolved calls itself: their places, and the other lines."""
    calls = [place for it in caveats if it.kind == "unresolved_calls" for place in it.places]
    others = (it for it in caveats if it.kind != "unresolved_calls")
    return places_text(calls, audience, named=False), list(caveat_lines(others, audience))
