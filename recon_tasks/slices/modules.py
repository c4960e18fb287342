"""The element of a module's slice: its imports, and its symbols with their edges. Internal.

Symbols are most of all that is rendered, so each goes straight to its lines of YAML.
"""

from functools import lru_cache
from operator import attrgetter, itemgetter
from typing import Any

from recon_tasks.model import EDGE_KINDS, SEPARATOR, Node
from recon_tasks.slices.scalars import block, flow, spell
from recon_tasks.slices.writer import Written, inline
from recon_tasks.store.graph.view import FileGraph, Graph

Element = dict[str, Any]

_EDGE_ORDER = {kind: position for position, kind in enumerate(EDGE_KINDS)}
_KEY = "\n    "  # before each further key of a symbol
_ITEM = f"{_KEY}- "


def described(node: Node, name: str) -> Element:
    """How an element starts."""
    if node.docstring:
        return {"name": name, "docstring": _first_paragraph(node.docstring)}
    return {"name": name}


def _first_paragraph(docstring: str) -> str:
    return " ".join(docstring.partition("\n\n")[0].split())


class ModuleElement:
    def __init__(self, module: Node, own: FileGraph, shared: Graph, line_numbers: bool) -> None:
        self._module, self._nodes, self._shared = module, own.nodes, shared
        self._line_numbers = line_numbers
        self._targets = self._targets_by_source(own)
        self._unresolved: dict[str, dict[str, list[str]]] = {}  # by source, then by kind
        for source, kind, name, _ in sorted(own.unresolved, key=itemgetter(1, 2)):
            self._unresolved.setdefault(source, {}).setdefault(kind, []).append(name)

    def _targets_by_source(self, own: FileGraph) -> dict[str, dict[str, list[str]]]:
        """Then by kind. Each target is YAML already."""
        found: dict[str, dict[str, list[str]]] = {}
        for source, target, kind, _, tags in sorted(own.edge_rows(), key=itemgetter(1)):
            if kind == "imports":
                entry = self._import(target, tags)
            elif self._line_numbers or source == self._module.id:
                entry = block(target)
            else:
                entry = flow(target)
            if (kinds := found.get(source)) is None:
                found[source] = {kind: [entry]}
            elif kind not in kinds:
                kinds[kind] = [entry]
            elif kinds[kind][-1] != entry:  # two passes may each give the edge, with its own tags
                kinds[kind].append(entry)
        return found

    def _import(self, target: str, tags: tuple[str, ...]) -> str:
        entry = f"id: {flow(target)}"
        if target.startswith("external:") and (node := self._shared.node(target)):
            entry += f", origin: {inline((node.details or {}).get('origin'))}"
        return f"{{{entry}, tags: {inline(tags)}}}" if tags else f"{{{entry}}}"

    def element(self) -> Element:
        module = self._module
        element = described(module, module.qualname)
        element["imports"] = []
        targets = self._targets.get(module.id, {})
        for kind in _in_order(tuple(targets)):
            element[kind] = Written(targets[kind])
        if unresolved := self._unresolved.get(module.id):
            element["unresolved"] = {kind: tuple(names) for kind, names in unresolved.items()}
        symbols = [node for node in self._nodes.values() if node.kind not in ("module", "endpoint")]
        # By name alone, a moved definition changes nothing and branches seldom add at one place.
        symbols.sort(key=attrgetter("id"))
        if self._line_numbers:
            symbols.sort(key=lambda node: node.line or 0)
        element["symbols"] = Written([self._symbol(node) for node in symbols])
        return element

    def _symbol(self, node: Node) -> str:
        id, kind, _, _, _, line, end_line, _, signature, docstring, tags, details = node
        # By key, so that none comes twice whatever a plug-in calls its details and edges.
        lines = {
            "name": f"name: {spell(id.partition(SEPARATOR)[2])}",
            "kind": f"kind: {block(kind)}",
        }
        if kind == "variable" and signature.startswith(": "):
            lines["type"] = f"type: {block(signature[2:])}"
        elif signature:
            lines["signature"] = f"signature: {block(signature)}"
        if self._line_numbers:
            span = f"[{line}, {end_line}]" if line and end_line else inline((line, end_line))
            lines["lines"] = f"lines: {span}"
        if tags and (own := _own_tags(tags, self._module.tags)):
            lines["tags"] = own
        if docstring:
            lines["docstring"] = f"docstring: {spell(_first_paragraph(docstring))}"
        if details:
            for key, value in details.items():
                if isinstance(value, list):
                    lines[key] = f"{block(key)}: {inline(value)}"
        # Slices without lines are there to be committed, so a new function adds few to a review.
        if targets := self._targets.get(id):
            for key in _in_order(tuple(targets)) if len(targets) > 1 else targets:
                if self._line_numbers:
                    lines[key] = f"{block(key)}:{_ITEM}{_ITEM.join(targets[key])}"
                else:
                    lines[key] = f"{block(key)}: [{', '.join(targets[key])}]"
        if unresolved := self._unresolved.get(id):
            if self._line_numbers:
                kinds = [f"{_KEY}  {block(key)}: {inline(it)}" for key, it in unresolved.items()]
                lines["unresolved"] = f"unresolved:{''.join(kinds)}"
            else:
                lines["unresolved"] = f"unresolved: {inline(unresolved)}"
        return _KEY.join(lines.values())


@lru_cache(maxsize=1000)
def _in_order(kinds: tuple[str, ...]) -> list[str]:
    return sorted(kinds, key=lambda kind: (_EDGE_ORDER.get(kind, 0), kind))


@lru_cache(maxsize=1000)
def _own_tags(tags: tuple[str, ...], module_tags: tuple[str, ...]) -> str:
    """The line for a symbol's tags, without those that the whole module has."""
    own = [tag for tag in tags if tag not in module_tags]
    return f"tags: {inline(own)}" if own else ""
