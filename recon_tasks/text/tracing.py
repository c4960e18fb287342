"""The text of `callers`, `callees`, `deps`, `dependents`, `path` and `impact`. Internal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from recon_tasks.model import path_of
from recon_tasks.text import Audience, counted, label, name_in, some

if TYPE_CHECKING:
    from recon_tasks.query.places import Place
    from recon_tasks.query.trace.chains import Chain
    from recon_tasks.query.trace.impact import Impact, Reached
    from recon_tasks.query.trace.neighbours import Neighbours
    from recon_tasks.query.trace.walks import Neighbour

_NOUNS = {
    "callers": ("caller", "callers"),
    "callees": ("callee", "callees"),
    "deps": ("dependency", "dependencies"),
    "dependents": ("dependent", "dependents"),
}
_VERBS = {
    "dispatch": "may dispatch to",
    "possible": "may call, by name alone,",
    "queued": "queues",
    "signal": "signals",
    "callback": "calls back",
    "passes": "passes a value to",
}
_CHANGED_SHOWN, _CHAIN_SHOWN, _DEEPEST_INDENT = 10, 4, 20


def neighbour_row(
    it: Neighbour, audience: Audience, backwards: bool, implied: str = "calls"
) -> str:
    """A user is shown where it uses; what is used, where it is defined."""
    notes = []
    if it.connection:
        notes.append(f"{it.via}, {_connected(it.connection, audience)}")
    elif it.through and backwards:
        how = "through the base" if it.via == "dispatch" else "by calling"
        notes.append(f"{how} {name_in(it.through)}")
    elif it.via != implied:
        notes.append(it.via)
    if backwards and len(it.lines) > 1:
        notes.append(f"also at {some(it.lines[1:])}")
    elif it.lines and not backwards:
        notes.append(f"at {some(it.lines)}")
    row = audience.row(it, it.lines if backwards else ())
    return f"{row}  [{'; '.join(notes)}]" if notes else row


def _connected(connection: str, audience: Audience) -> str:
    file, _, line = connection.rpartition(":")
    return f"connected at {audience.at(file, int(line))}"


def neighbour_lines(answer: Neighbours, audience: Audience, direction: str) -> Iterator[str]:
    target, backwards = answer.target, direction in ("callers", "dependents")
    implied = "calls" if direction.startswith("call") else ""
    yield f"{audience.row(target)}: {answer.total:,} {_NOUNS[direction][answer.total != 1]}"
    depths = {it.id: it.depth for it in answer.results}
    below: dict[str | None, list[Neighbour]] = {}
    for it in answer.results:
        below.setdefault(
            it.previous if depths.get(it.previous) == it.depth - 1 else None, []
        ).append(it)
    waiting = [(it, 1) for it in reversed(below.get(None, []))]
    while waiting:
        it, level = waiting.pop()
        yield "  " * min(level, _DEEPEST_INDENT) + neighbour_row(it, audience, backwards, implied)
        waiting += [(child, level + 1) for child in reversed(below.get(it.id, []))]
    yield from audience.rest(answer.total, len(answer.results), "  ")
    if direction == "callers" and not answer.total:
        yield "dependents also lists what mentions it without a call, as in passing a callback"
    if not answer.unresolved_count:
        return
    if backwards:
        more = f"{counted(answer.unresolved_count, 'unresolved caller')} of some `{target.name}`"
    else:
        more = counted(answer.unresolved_count, "unresolved call")
    yield f"{more}:" if answer.possible else f"{more}; {audience.option('possible')} lists them"
    for call in answer.possible:
        name = name_in(call.source) if backwards else call.name
        where = audience.at(path_of(call.source), call.lines[0] if call.lines else 1)
        yield f"  {where}  {name}"
        yield from (f"    perhaps {audience.row(it)}" for it in call.candidates)
    if answer.possible:
        yield from audience.rest(answer.unresolved_count, len(answer.possible), "  ")


def chain_lines(answer: Chain, audience: Audience, possible: bool) -> Iterator[str]:
    if not answer.found:
        yield f"no chain of edges leads from {answer.source.id} to {answer.target.id}"
        guess = f", or {audience.option('possible')} to bridge unresolved calls by name"
        yield f"try the other direction{'' if possible else guess}"
        return
    yield audience.row(answer.source)
    file = answer.source.file
    for step in answer.steps:
        verb = _VERBS.get(step.via, step.via.replace("_", " "))
        notes = [f"at {audience.at(file, line)}" for line in step.lines[:1]]
        if step.connection:
            notes.append(_connected(step.connection, audience))
        where = f"  [{'; '.join(notes)}]" if notes else ""
        yield f"  {verb} {audience.row(step)}{where}"
        file = step.file


def impact_lines(answer: Impact, audience: Audience) -> Iterator[str]:
    for title, nodes in (("changed", answer.changed), ("deleted", answer.deleted)):
        by_file: dict[str | None, list[Place]] = {}
        for node in nodes:
            by_file.setdefault(node.file, []).append(node)
        rows = [
            f"{audience.at(file, its[0].line)}  {some([label(it) for it in its])}"
            for file, its in by_file.items()
        ]
        yield from _section(title, rows, audience)
    yield from _section("changed, but not code that recon reads", answer.unmapped, audience)
    if not (answer.changed or answer.deleted):
        yield "no code changed"
        return
    for title, total in answer.totals.items():
        reached: Sequence[Reached] = getattr(answer, title)
        if total or title == "tests":
            yield f"{title} ({total:,}):" if total else "no test is reached"
        for it in reached:
            yield f"  {audience.row(it, it.lines)}{_chain(it)}"
        yield from audience.rest(total, len(reached), "  ")


def _section(title: str, rows: Sequence[str], audience: Audience) -> Iterator[str]:
    if rows:
        yield f"{title}:"
    yield from (f"  {row}" for row in rows[:_CHANGED_SHOWN])
    if len(rows) > _CHANGED_SHOWN:
        yield f"  ... {len(rows) - _CHANGED_SHOWN:,} more{'; --json lists all' * audience.in_shell}"


def _chain(it: Reached) -> str:
    names = []
    for before, name in pairwise(map(name_in, reversed(it.chain))):
        owner, dot, last = name.rpartition(".")
        names.append(f".{last}" if dot and owner in (before, before.rpartition(".")[0]) else name)
    if len(names) > _CHAIN_SHOWN:
        skipped = len(names) - _CHAIN_SHOWN + 1
        names[_CHAIN_SHOWN - 2 :] = [f"({skipped} more)", name_in(it.chain[0])]
    via = "" if it.via == "calls" else f"  [{it.via}]"
    return f"  -> {' -> '.join(names)}{via}" if names else via
