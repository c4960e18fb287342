"""The changes that break the clients of an HTTP API. Internal."""

import re
from collections.abc import Callable, Iterable, Iterator

from recon_tasks.model import Details, Node
from recon_tasks.query.diff.results import ApiBreak
from recon_tasks.store.graph.view import Graph

_PARAMETER = re.compile(r"\{[^{}/]*\}|<[^<>/]*>|(?<=/):\w+")


def api_breaks(old: Graph, new: Graph, now: Callable[[str], str]) -> tuple[ApiBreak, ...]:
    """A client knows a route by its method and path, whatever file declares it."""
    served: dict[str, list[Node]] = {}
    for node in _public(new):
        served.setdefault(_route(node), []).append(node)
    found = []
    for before in _public(old):
        rivals = served.get(_route(before), [])
        after = next((it for it in rivals if it.file == before.file), rivals[0] if rivals else None)
        details = before.details or {}
        faults = _faults(old, new, details, after.details or {}, now) if after else [("route", "")]
        at = after or before
        found += [ApiBreak(*it, at.id, at.name, at.file or "", at.line or 1) for it in faults]
    return tuple(sorted(set(found), key=lambda it: (it.file, it.line, it)))


def _public(graph: Graph) -> list[Node]:
    return [node for node in graph.endpoints() if "test" not in node.tags]


def _route(endpoint: Node) -> str:
    return _PARAMETER.sub("{}", endpoint.name)


def _faults(
    old: Graph, new: Graph, before: Details, after: Details, now: Callable[[str], str]
) -> Iterator[tuple[str, str]]:
    for guard in before.get("guards", ()):
        if now(guard) not in after.get("guards", ()):
            yield "guard", guard
    for name in after.get("required_parameters", ()):
        if name not in before.get("required_parameters", ()):
            yield "required_parameter", name
    had, has = before.get("response_models", ()), after.get("response_models", ())
    if has:  # else nothing says what it returns now
        yield from (("response_field", it) for it in _lost_fields(old, new, had, has))


def _lost_fields(old: Graph, new: Graph, had: Iterable[str], has: Iterable[str]) -> Iterator[str]:
    """By their dotted paths in the response, so that a renamed model is no break."""
    pending, seen = [("", tuple(had), tuple(has))], set()
    for prefix, had, has in pending:
        if (had, has) not in seen:
            seen.add((had, has))
            before, after = _fields(old, had), _fields(new, has)
            for name, models in before.items():
                if name not in after:
                    yield prefix + name
                elif models and after[name]:
                    pending.append((f"{prefix}{name}.", models, after[name]))


def _fields(graph: Graph, models: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Each field of the models, with the models that it holds."""
    fields: dict[str, tuple[str, ...]] = {}
    for node in filter(None, map(graph.node, models)):
        if entity := (node.details or {}).get("entity"):
            fields = {it["name"]: () for it in entity["fields"]} | fields
            for it in entity["relations"]:
                fields[it["field"]] = (*fields.get(it["field"], ()), it["target"])
    return fields
