"""The text of `search`, `show` and `context`. Internal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from recon_tasks.text import Audience, clipped, counted, label, signed
from recon_tasks.text.caveats import beside_count
from recon_tasks.text.listing import detail_lines
from recon_tasks.text.tracing import neighbour_row

if TYPE_CHECKING:
    from recon_tasks.query.find.context import Context
    from recon_tasks.query.find.search import SearchResults
    from recon_tasks.query.find.show import NodeReport
    from recon_tasks.query.trace.walks import Neighbour

_SOURCE_LINES, _DOC_LINES, _MEMBERS, _NEIGHBOURS, _LINE_WIDTH = 80, 20, 100, 8, 400
_AROUND = 20  # lines on each side of one that was asked for

# Each kind of step, as seen from its source and from its target.
_TITLES = {
    "inherits": ("inherits", "subclasses"),
    "overrides": ("overrides", "overridden by"),
    "imports": ("imports", "imported by"),
    "handled_by": ("handled by", "handles"),
    "decorated_by": ("decorated by", "decorates"),
    "relates_to": ("relates to", "related from"),
    "calls": ("calls", "called by"),
    "requests": ("requests", "requested by"),
    "reads_env": ("reads", "read by"),
    "uses": ("uses", "used by"),
}


def search_lines(answer: SearchResults, audience: Audience) -> Iterator[str]:
    for hit in answer.results:
        kind = "" if hit.id == hit.file else f"  {hit.kind}"
        name = signed(label(hit), clipped(hit.signature, 80))
        yield f"{audience.at(hit.file, hit.line)}  {name}{kind}{', test' * ('test' in hit.tags)}"
        if hit.snippet:
            yield f"    {hit.snippet}"
    if not answer.results:
        yield f"nothing matches `{clipped(answer.query)}`"
    elif left := answer.total - len(answer.results):
        more = audience.option("limit", min(answer.total, len(answer.results) * 3))
        yield f"... {left:,} weaker {'match' if left == 1 else 'matches'}; {more} shows more"


def context_lines(answer: Context) -> list[str]:
    return (answer.text or "nothing that matches the task fits the budget").split("\n")


def show_lines(answer: NodeReport, audience: Audience, *, full: bool) -> Iterator[str]:
    node = answer.node
    hint = f"{audience.option('full')} shows all"

    def cut(lines: Sequence[str], most: int, indent: str = "  ") -> Iterator[str]:
        whole = full or len(lines) <= most + 1
        yield from lines if whole else lines[:most]
        if not whole:
            yield f"{indent}... {len(lines) - most:,} more; {hint}"

    kind = ", ".join((node.kind, *node.tags))
    yield f"{audience.at(node.file, node.line)}  {signed(node.qualname, node.signature)}  {kind}"
    yield f"id: {node.id}"
    for file, line, message in answer.problems:
        yield f"problem: {audience.at(file, line)}: {message}"
    yield from detail_lines(node)
    source = [
        f"{number:>5}  {(text if full else clipped(text, _LINE_WIDTH)).expandtabs(4)}".rstrip()
        for passage in answer.passages
        for number, text in enumerate(passage.text.split("\n"), passage.line)
    ]
    # The outline of a long class says more than its first lines.
    outlined = answer.members and node.kind not in ("function", "method")
    shows_source = source and (full or not outlined or len(source) <= _SOURCE_LINES)
    numbers = [n for it in answer.passages for n in range(it.line, it.end_line + 1)]
    asked = numbers.index(answer.asked_line) if answer.asked_line in numbers else None
    if asked is not None and not full and (asked >= _SOURCE_LINES or not shows_source):
        first = max(0, asked - _AROUND)
        yield from ("", *[f"  ... {first:,} before; {hint}"] * bool(first))
        yield from cut(source[first:], 2 * _AROUND + 1)
    elif shows_source:
        yield ""
        yield from cut(source, _SOURCE_LINES)
    if not shows_source or node.id == node.file:
        if node.docstring:
            yield ""
            docs = [clipped(it, _LINE_WIDTH) for it in node.docstring.expandtabs(4).split("\n")]
            yield from cut([f"  {it}".rstrip() for it in docs], _DOC_LINES)
        if answer.members:
            yield from (
                "",
                f"outline ({audience.option('full')} shows the source):"
                if source and not shows_source
                else "outline:",
            )
            yield from cut(_outline(answer, audience, full), _MEMBERS)
    for backwards, side in enumerate((answer.outgoing, answer.incoming)):
        groups: dict[str, list[Neighbour]] = {via: [] for via in _TITLES}
        for it in side:
            groups[it.via if it.via in groups else "calls"].append(it)
        for via, group in filter(lambda item: item[1], groups.items()):
            yield from ("", f"{_TITLES[via][backwards]}:")
            rows = [f"  {neighbour_row(it, audience, bool(backwards), via)}" for it in group]
            yield from cut(rows, _NEIGHBOURS)
    places, others = beside_count(answer.caveats, audience)
    if others or answer.unresolved_count:
        yield from ("", *others)
    if answer.unresolved_count:
        calls = counted(answer.unresolved_count, "unresolved caller")
        ask = "callers --possible" if audience.in_shell else "neighbours with possible=true"
        yield f"{calls} of some `{node.name}`, at {places}; {ask} lists them"


def _outline(answer: NodeReport, audience: Audience, full: bool) -> list[str]:
    members = answer.members
    if len(members) > _MEMBERS and not full and any(it.depth > 1 for it in members):
        members = tuple(it for it in members if it.depth == 1)
    rows = []
    for it in members:
        name = signed(f"class {it.name}" if it.kind == "class" else it.name, it.signature)
        rows.append(f"  {audience.at(it.file, it.line)}  {'  ' * (it.depth - 1)}{name}")
    if hidden := len(answer.members) - len(members):
        rows.append(f"  ... {hidden:,} more inside these; {audience.option('full')} shows all")
    return rows
