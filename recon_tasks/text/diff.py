"""The text and the Markdown of `diff`. Internal."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from recon_tasks.knowledge.markup import code, literal
from recon_tasks.model import SEPARATOR
from recon_tasks.query.diff.results import ApiBreak, Diff, Difference, NewCycle, NodeChange
from recon_tasks.query.rules.breaches import Breach
from recon_tasks.sources.clones import shortened
from recon_tasks.text import Located, name_in, printable

_SIGNS = {"added": "+", "removed": "-", "moved": ">", "modified": "~"}
_BREAKS = {
    "route": "the route is gone",
    "response_field": "the response field {} is gone",
    "required_parameter": "the parameter {} is now required",
    "guard": "the guard {} is gone",
}
_DETAILS_SHOWN = 8


class _Entry(NamedTuple):
    sign: str
    text: str
    place: str = ""
    details: Sequence[str] = ()


def diff_lines(answer: Diff, limit: int | None) -> Iterator[str]:
    sections = _sections(answer)
    yield printable(f"{_title(answer)}{'' if sections else ': no change in the graph'}")
    for title, entries in sections.items():
        yield f"\n{title} ({len(entries):,})"
        for sign, text, place, details in entries[:limit]:
            yield printable(f"  {sign} {text}  {place}".rstrip())
            yield from _cut(details, limit, lambda line: printable(f"      {line}"), "      ")
        if limit and len(entries) > limit:
            yield f"  and {len(entries) - limit:,} more; --limit 0 lists them all"


def markdown_lines(answer: Diff, limit: int | None) -> Iterator[str]:
    sections = _sections(answer)
    yield f"### Graph changes, {literal(_title(answer))}"
    if not sections:
        yield "\nNo change in the graph."
    for title, entries in sections.items():
        yield f"\n**{title}** ({len(entries):,})\n"
        for sign, text, place, details in entries[:limit]:
            word = next((f"{word} " for word, its in _SIGNS.items() if its == sign), "")
            yield f"- {word}{code(text)}{f' at {code(place)}' if place else ''}"
            yield from _cut(details, limit, lambda line: f"  - {code(line)}", "  - ")
        if limit and len(entries) > limit:
            yield f"- and {len(entries) - limit:,} more"


def _cut(
    details: Sequence[str], limit: int | None, render: Callable[[str], str], indent: str
) -> Iterator[str]:
    shown = details[:_DETAILS_SHOWN] if limit else details
    yield from map(render, shown)
    if len(details) > len(shown):
        yield f"{indent}and {len(details) - len(shown):,} more"


def _title(answer: Diff) -> str:
    return f"{shortened(answer.old)} to {shortened(answer.new) if answer.new else 'the work tree'}"


def _sections(answer: Diff) -> dict[str, list[_Entry]]:
    sections = {
        "Broken references": [
            _Entry("!", f"{it.source} {it.kind} {it.target}", f"{it.file}:{it.lines[0]}")
            for it in answer.broken
        ],
        "New import cycles": [_Entry("!", _cycle(cycle)) for cycle in answer.cycles],
        "Breaks for the API's clients": [
            _Entry("!", f"{it.name}: {_BREAKS[it.aspect].format(it.subject)}", _at(it))
            for it in answer.api
        ],
        "Broken rules": [_Entry("!", f"{it.rule}: {it.reason}", _at(it)) for it in answer.rules],
        "Endpoints": list(map(_entry, answer.endpoints)),
        "Entities": list(map(_entry, answer.entities)),
        "Package dependencies": [
            _Entry(_SIGNS[it.change], f"{it.source} -> {it.target}") for it in answer.dependencies
        ],
        "Symbols": list(map(_entry, _outermost(answer.symbols))),
    }
    for key in ("endpoints", "pages", "tests") if answer.impact else ():
        reached = getattr(answer.impact, key, ())
        sections[f"Reached {key}"] = [_Entry("*", name_in(it.id), _at(it)) for it in reached]
    return {title: entries for title, entries in sections.items() if entries}


def _at(item: ApiBreak | Breach | Located) -> str:
    return f"{item.file}:{item.line}"


def _cycle(cycle: NewCycle) -> str:
    text = ", ".join(cycle.joined[:_DETAILS_SHOWN])
    if len(cycle.joined) > _DETAILS_SHOWN:
        text += f" and {len(cycle.joined) - _DETAILS_SHOWN:,} more"
    if cycle.joined != cycle.members:
        text += f" joined a cycle, now of {len(cycle.members):,}"
    return f"{text} ({cycle.kind.replace('_', ' ')})"


def _outermost(changes: Sequence[NodeChange]) -> Iterator[NodeChange]:
    """Leaves out what came or went with its class or function, and what only moved with it."""
    fates = {change.id: change.change for change in changes}
    for change in changes:
        path, _, name = change.id.partition(SEPARATOR)
        parent = f"{path}{SEPARATOR}{name.rpartition('.')[0]}" if "." in name else path
        follows = name and fates.get(parent) == change.change != "modified"
        is_news = len(change.differences) > 1 or (change.change != "moved" and parent == path)
        if is_news or not follows:
            yield change


def _entry(change: NodeChange) -> _Entry:
    name = change.id.partition(SEPARATOR)[2] or change.id
    text = name if change.kind == "endpoint" else f"{change.kind} {name}"
    if change.change == "added" and change.signature.startswith("("):
        text += change.signature
    details = list(map(_detail, change.differences))
    return _Entry(_SIGNS[change.change], text, f"{change.file}:{change.line}", details)


def _detail(difference: Difference) -> str:
    aspect, old, new = difference
    if aspect == "id":
        return f"from {old}"
    if old and new:
        return f"{aspect} {old} => {new}"
    return f"- {aspect} {old}" if old else f"+ {aspect} {new}"
