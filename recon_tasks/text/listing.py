"""The text of `endpoints` and `entities`. Internal."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from recon_tasks.model import UNKNOWN, Node
from recon_tasks.text import Audience, clipped, counted, name_in

if TYPE_CHECKING:
    from recon_tasks.query.find.listings import Listing

_ROUTE_WIDTH = 48
_CALLERS = 3


def endpoint_lines(answer: Listing, audience: Audience) -> Iterator[str]:
    details = [node.details or {} for node in answer.results]
    width = min(_ROUTE_WIDTH, max((len(it.get("path", "")) for it in details), default=0))
    for node, it, callers in zip(answer.results, details, answer.callers, strict=True):
        route = f"{it.get('method', ''):<6} {it.get('path', ''):<{width}}"
        handler = name_in(it.get("handler") or "")
        line = f"{route}  {audience.at(node.file, node.line)}  {handler}".rstrip()
        yield f"{line}  [unmounted]" if "unmounted" in node.tags else line
        if callers:
            named = [
                f"{name_in(one.id)} ({audience.at(one.file, one.lines[0])})"
                for one in callers[:_CALLERS]
            ]
            more = [f"and {len(callers) - _CALLERS:,} more"] * (len(callers) > _CALLERS)
            yield f"    called by {', '.join(named + more)}"
    yield from _ending(answer, audience, "no endpoint was found")
    if any(UNKNOWN in it.get("path", "") for it in details):
        yield f"{UNKNOWN} is a part of a path that is known only at run time"
    if any("unmounted" in node.tags for node in answer.results):
        yield "[unmounted]: no code that recon can read mounts it, so its path may lack a prefix"
    yield from _unlinked_lines(answer, audience)


def _unlinked_lines(answer: Listing, audience: Audience) -> Iterator[str]:
    if not answer.unlinked_total:
        return
    from recon_tasks.query.find.requests import REASONS

    yield ""
    yield f"{counted(answer.unlinked_total, 'request')} with no endpoint:"
    for it in answer.unlinked:
        sender = f"{audience.at(it.file, it.lines[0])}  {name_in(it.source)}"
        yield f"{it.method:<6} {it.path}  {sender}: {REASONS[it.reason]}"
    yield from audience.rest(answer.unlinked_total, len(answer.unlinked))


def entity_lines(answer: Listing, audience: Audience) -> Iterator[str]:
    for node in answer.results:
        if entity := (node.details or {}).get("entity"):
            table = f", table {entity['table']}" if entity["table"] else ""
            yield f"{audience.row(node)}  {entity['framework']}{table}"
            targets = {it["field"]: f" -> {name_in(it['target'])}" for it in entity["relations"]}
            names = dict.fromkeys([*(it["name"] for it in entity["fields"]), *targets])
            if names:
                yield f"    {clipped(', '.join(it + targets.get(it, '') for it in names), 240)}"
    yield from _ending(answer, audience, "no entity was found")


def _ending(answer: Listing, audience: Audience, if_empty: str) -> Iterator[str]:
    yield from audience.rest(answer.total, len(answer.results)) if answer.total else [if_empty]


def detail_lines(node: Node) -> Iterator[str]:
    """What an endpoint or an entity adds to `show`."""
    details = node.details or {}
    rows = {
        "parameters": [
            f"{it['name']} ({', '.join(filter(None, (it['location'], it['type'])))})"
            for it in details.get("parameters", ())
        ],
        "takes": list(map(name_in, details.get("request_models", ()))),
        "returns": list(map(name_in, details.get("response_models", ()))),
        # An anonymous default export is known only by its file.
        "guards": [
            it if name_in(it) == "default" else name_in(it) for it in details.get("guards", ())
        ],
    }
    if entity := details.get("entity"):
        rows["entity"] = [
            entity["framework"],
            *([f"table {entity['table']}"] if entity["table"] else []),
        ]
        rows["fields"] = [f"{it['name']}: {it['type']}".rstrip(": ") for it in entity["fields"]]
        rows["relations"] = [
            f"{it['field']} -> {name_in(it['target'])} ({it['multiplicity']})"
            for it in entity["relations"]
        ]
    yield from (f"{title}: {', '.join(items)}" for title, items in rows.items() if items)
