"""The text of `callers`, `callees`, `deps`, `dependents`, `path` and `impact`. Internal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from recon_tasks.model import SEPARATOR, path_of
from recon_tasks.text import Audience, counted, label, name_in, some
from recon_tasks.text.caveats import beside_count, caveat_lines, places_text

if TYPE_CHECKING:
    from recon_tasks.query.places import Place
    from recon_tasks.query.trace.chains import Chain, Gap
    from recon_tasks.query.trace.impact import Impact, Reached
    from recon_tasks.query.trace.neighbours import Neighbours
    from recon_tasks.query.trace.walks import Neighbour

_NOUNS = {
    "callers": ("caller", "callers"),
    "callees": ("callee", "callees"),
    "deps": ("dependency", "dependencies"),
    "dependents": ("dependent", "dependents"),
}
_SAME_TESTS = {"vitest": "jest", "gradle": "maven"}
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
    is_folder = target.kind == "module" and target.id.endswith("/")
    title = f"{audience.path(target.id)}  (folder)" if is_folder else audience.row(target)
    yield f"{title}: {answer.total:,} {_NOUNS[direction][answer.total != 1]}"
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
    places, others = beside_count(answer.caveats, audience)
    yield from others
    if not answer.unresolved_count:
        return
    if backwards:
        more = f"{counted(answer.unresolved_count, 'unresolved caller')} of some `{target.name}`"
    else:
        more = counted(answer.unresolved_count, "unresolved call")
    advice = f", at {places}; {audience.option('possible')} lists them"
    yield more + (":" if answer.possible else advice)
    for call in answer.possible:
        name = name_in(call.source) if backwards else call.name
        where = audience.at(path_of(call.source), call.lines[0] if call.lines else 1)
        yield f"  {where}  {name}"
        yield from (f"    perhaps {audience.row(it)}" for it in call.candidates)
    if answer.possible:
        yield from audience.rest(answer.unresolved_count, len(answer.possible), "  ")


def chain_lines(answer: Chain, audience: Audience, possible: bool) -> Iterator[str]:
    yield from caveat_lines(answer.caveats, audience)
    if not answer.found:
        yield f"no chain of edges leads from {answer.source.id} to {answer.target.id}"
        yield from _gap_lines(answer, answer.gap, audience) if answer.gap else ()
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


def _gap_lines(answer: Chain, gap: Gap, audience: Audience) -> Iterator[str]:
    ahead = " -> ".join([label(answer.source), *map(label, gap.from_source)])
    behind = " -> ".join([*map(label, gap.from_target[::-1]), label(answer.target)])
    yield f"  from the start: {ahead}"
    if gap.stopped_at:
        fit = ", which may be the missing step" * gap.fits
        yield f"  unresolved there: {places_text(gap.stopped_at, audience)}{fit}"
    yield f"  to the end: {behind}"


def impact_lines(answer: Impact, audience: Audience) -> Iterator[str]:
    for title, nodes in (
        ("changed", answer.changed),
        ("deleted", answer.deleted),
        ("only the docstring changed", answer.reworded),
    ):
        by_file: dict[str | None, list[Place]] = {}
        for node in nodes:
            by_file.setdefault(node.file, []).append(node)
        rows = [
            f"{audience.at(file, its[0].line)}  {some([label(it) for it in its])}"
            for file, its in by_file.items()
        ]
        yield from _section(title, rows, audience)
    yield from _section("changed, but not code that recon reads", answer.unmapped, audience)
    if not (answer.changed or answer.deleted or any(answer.totals.values())):
        yield "no code changed"
        return
    for title, total in answer.totals.items():
        reached: Sequence[Reached] = getattr(answer, title)
        if total or title == "tests":
            yield f"{title} ({total:,}):" if total else "no test is reached"
        for it in reached:
            yield f"  {audience.row(it, it.lines)}{_chain(it)}{'  (perhaps)' * (not it.certain)}"
        yield from audience.rest(total, len(reached), "  ")
    yield from caveat_lines(answer.caveats, audience)


def runner_lines(answer: Impact, audience: Audience, runner: str) -> list[str]:
    """One argument for each test. None can be taken for an option, or for a file of arguments."""
    if runner not in ("pytest", "jest", "vitest"):
        return list(answer.runners.get(runner, ()))
    tests = answer.pytest if runner == "pytest" else answer.javascript
    parts = (test.partition(SEPARATOR) for test in tests)
    arguments = (audience.path(file) + "".join(rest) for file, *rest in parts)
    return [f"./{it}" if it.startswith(("-", "@")) else it for it in arguments]


def left_out_lines(answer: Impact, audience: Audience, runner: str) -> Iterator[str]:
    """What the list for one runner lacks."""
    lists = {"pytest": answer.pytest, "jest": answer.javascript, **answer.runners}
    own = _SAME_TESTS.get(runner, runner)
    others = (
        "other tests are reached too" if lists.get(own) else "tests for another runner are reached"
    )
    for other, tests in lists.items():
        if tests and _SAME_TESTS.get(other, other) != own:
            yield f"{others}; {audience.option('runner', other)} lists them"
    yield from caveat_lines(answer.caveats, audience)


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
