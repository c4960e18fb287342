"""Find the node that a user's words name. Internal.

A *target* is an id, a path, `path:line`, a route, a page, a dotted name or a bare name. Each form
is tried in that order, and the first that matches anything decides.
"""

import os
import re
from collections.abc import Callable, Collection

from recon_tasks.config import load_settings
from recon_tasks.errors import UsageError
from recon_tasks.knowledge.conventions import (
    all_conventions,
    conventions_of,
    copied_folder,
)
from recon_tasks.languages import Lookups
from recon_tasks.model import SEPARATOR, UNKNOWN, Node, node_id
from recon_tasks.query.errors import AmbiguousTarget, product_first
from recon_tasks.query.paths import project_paths, source_paths, split_line, storable
from recon_tasks.query.trace.caveats import Caveat, caveat, definitions
from recon_tasks.query.trace.hops import inherited
from recon_tasks.store.graph.files import Files, StoredAnswers
from recon_tasks.store.graph.view import Graph
from recon_tasks.toolchain import toolchain

_NOT_CODE = ("document", "section", "external")
_GENERATED = r"(^|/)(generated|__generated__)/|[._](gen|generated|pb2?)\.\w+$"


def resolve(graph: Graph, root: str, target: str, *, prefer: Collection[str] = ()) -> Node:
    """The one node that `target` names. Among several, those of a kind in `prefer` win."""
    return choose(graph, root, target, prefer=prefer)[0]


def choose(
    graph: Graph, root: str, target: str, *, prefer: Collection[str] = ()
) -> tuple[Node, tuple[Caveat, ...]]:
    """As `resolve`, with a word about the test code that has the name too."""
    found = _matches(graph, root, storable(target)) or _libraries(graph, target)
    if not found:
        from recon_tasks.query.find.suggestions import not_found

        raise not_found(graph, root, storable(target))
    found = [node for node in found if node.kind in prefer] or found
    found = [node for node in found if node.kind not in _NOT_CODE] or found
    # `render` is the function rather than the module `slices.render` that holds it.
    found = [node for node in found if node.kind != "module" or node.qualname == target] or found
    classes = {node.id for node in found if node.kind == "class"}  # named as their constructors are
    found = [it for it in found if not (it.parent in classes and "constructor" in it.tags)]
    found = [node for node in found if not copied_folder(node.file or "")] or found
    found = [node for node in found if not re.search(_GENERATED, node.file or "")] or found
    coded = {node.qualname for node in found if not _is_stub(node)}
    found = [node for node in found if not (_is_stub(node) and node.qualname in coded)]
    product = [node for node in found if "test" not in node.tags]
    if len(product) == 1:
        others = (node for node in found if "test" in node.tags)
        return product[0], caveat("test_namesakes", definitions(others))
    if len(found) > 1:
        message = f"`{target}` is ambiguous; give one of these {len(found):,} ids:"
        raise AmbiguousTarget(message, target, sorted(found, key=product_first))
    return found[0], ()


def choose_all(
    graph: Graph, root: str, target: str, *, prefer: Collection[str] = ()
) -> tuple[list[Node], tuple[Caveat, ...]]:
    """As `choose`, but the name of a method stands for all its overloads."""
    try:
        node, caveats = choose(graph, root, target, prefer=prefer)
    except AmbiguousTarget:
        found = _matches(graph, root, storable(target))
        if len({without_parameters(it.id) for it in found}) != 1:
            raise
        return sorted(found, key=product_first), ()
    return [node], caveats


def resolve_all(graph: Graph, root: str, target: str) -> list[Node]:
    """As `choose_all`, and a folder stands for every module in it."""
    return folder_named(graph, root, target)[1] or choose_all(graph, root, target)[0]


def without_parameters(name: str) -> str:
    """An overload is named as `Pets.find(String,int)`."""
    return name.rpartition("(")[0] if name.endswith(")") else name


def folder_named(graph: Graph, root: str, target: str) -> tuple[str, list[Node]]:
    """The folder that `target` names, and every module in it; or else no modules."""
    name = storable(target)
    if graph.node(name) is None:
        for folder in project_paths(root, name):
            nodes = map(graph.node, graph.paths_below(folder))
            if modules := [node for node in nodes if node and node.kind == "module"]:
                # A bare word may as well be a definition; `word/` is surely the folder.
                if name.isidentifier() and any(n.kind != "module" for n in graph.nodes_named(name)):
                    break
                return folder, modules
    return "", []


def _matches(graph: Graph, root: str, target: str) -> list[Node]:
    if not target.strip():
        raise UsageError("the target is empty; give a name, an id, a path or path:line")
    if SEPARATOR in target:
        return _by_id(graph, root, target) or _by_name(graph, root, target.replace(SEPARATOR, "."))
    return (
        _by_path(graph, root, target)
        or _node(graph, target)
        or _by_route(graph, target, str.__eq__)
        or _by_page(graph, target)
        or _by_route(graph, target, _serves)
        or _by_name(graph, root, target.strip().removesuffix("()"))
        or (_by_id(graph, root, target.replace(":", SEPARATOR, 1)) if ":" in target else [])
    )


def _node(graph: Graph, id: str | None) -> list[Node]:
    return [node] if id and (node := graph.node(id)) else []


def _by_id(graph: Graph, root: str, target: str) -> list[Node]:
    path, _, name = target.partition(SEPARATOR)
    dotted = conventions_of(path).defined_name(name).replace(SEPARATOR, ".")
    return _node(graph, target) or [
        node
        for source in source_paths(graph, root, path)
        for node in _node(graph, node_id(source, name))
        or _node(graph, node_id(source, dotted))
        or _located(graph, root, source, dotted)
        or [it for it in graph.nodes_in(source) if it.id.startswith(node_id(source, f"{name}("))]
    ]


def _by_path(graph: Graph, root: str, target: str) -> list[Node]:
    path, line = split_line(target)
    files = [node for it in source_paths(graph, root, path) for node in _node(graph, it)]
    if line is not None:
        return [node for file in files for node in _at_line(graph, root, file, line)]
    if not files and ("/" in path or "\\" in path or path == "."):  # a package's folder
        for folder in project_paths(root, path):
            for name in (name for it in all_conventions() for name in it.fronts):
                files = files or _node(graph, f"{folder}/{name}".lstrip("/"))
    return files


def _at_line(graph: Graph, root: str, file: Node, line: int) -> list[Node]:
    from recon_tasks.query.source import owners, source_lines

    lines = source_lines(root, file.id)
    if not 1 <= line <= max(len(lines), file.end_line or 1):
        return []
    nodes = graph.nodes_in(file.id)
    owner = owners(nodes, lines).get(line, file)
    routes = [node for node in nodes if node.kind == "endpoint" and node.line == line]
    return routes if routes and owner.kind not in ("function", "method", "class") else [owner]


def _by_page(graph: Graph, target: str) -> list[Node]:
    if not target.startswith("/"):
        return []
    from recon_tasks.query.trace.pages import components_at

    return components_at(graph, target)


def _by_route(graph: Graph, target: str, fits: Callable[[str, str], bool]) -> list[Node]:
    method, _, path = ("", "", target) if target[0] == "/" else target.partition(" ")
    if not path.startswith("/"):
        return []
    routes = [(node.details or {}, node) for node in graph.endpoints()]
    found = [(it.get("method"), node) for it, node in routes if fits(it.get("path", ""), path)]
    exact = [node for its, node in found if its == method.upper() or not method]
    return exact or [node for its, node in found if its == "ANY"]


def _serves(route: str, url: str) -> bool:
    """`/users/{id}/` serves `/users/42?full=1`."""
    wanted, given = (it.strip("/").split("/") for it in (route, url.partition("?")[0]))
    return len(wanted) == len(given) and all(
        segment == text or (segment.startswith(("{", "<", ":")) and segment != UNKNOWN)
        for segment, text in zip(wanted, given, strict=True)
    )


def _by_name(graph: Graph, root: str, name: str) -> list[Node]:
    whole = list({n.id: n for n in graph.modules_named(name) + graph.nodes_named(name)}.values())
    name = name.replace(":", ".")  # `package.module:function`, as entry points spell it
    owner, _, last = name.rpartition(".")
    if not owner or any(node.kind not in _NOT_CODE for node in whole):
        return whole
    named = graph.nodes_named(without_parameters(last))
    return (
        [node for node in named if node.qualname == name and node.kind not in _NOT_CODE]
        or _exported(graph, root, name)
        or [node for node in named if f".{node.qualname}".endswith(f".{name}")]
        or [it for it in named if f".{without_parameters(it.qualname)}".endswith(f".{name}")]
        or _inherited(graph, root, owner, last)
        or whole
    )


def _libraries(graph: Graph, name: str) -> list[Node]:
    """A node for `sqlalchemy`, of which the graph may hold only `sqlalchemy.orm` and its names."""
    ids = {
        it.id.removesuffix(it.qualname) + name
        for it in graph.outside()
        if it.kind == "external" and it.qualname.startswith((f"{name}.", f"{name}/"))
    }
    return [Node(id, "external", name.rpartition(".")[2], name) for id in sorted(ids)]


def _exported(graph: Graph, root: str, name: str) -> list[Node]:
    """What the longest module that `name` starts with offers under the rest."""
    module = name
    while module := module.rpartition(".")[0]:
        rest = name[len(module) + 1 :]
        found = {
            node.id: node
            for holder in graph.modules_named(module)
            for node in _located(graph, root, holder.id, rest)
        }
        if found:
            return list(found.values())
    return []


def _located(graph: Graph, root: str, path: str, name: str) -> list[Node]:
    file = Files(graph.store).get(path)
    language = toolchain().languages.get(file.language or "") if file else None
    if language is None:
        return []
    answers = StoredAnswers(graph.store, os.path.basename(root), load_settings(root).import_roots)
    try:
        return _node(graph, language.locate(path, name, Lookups(answers)))
    except RecursionError:
        return []


def _inherited(graph: Graph, root: str, owner: str, name: str) -> list[Node]:
    """`Child.save`, where a base class defines `save`. Rival bases make it ambiguous."""
    if owner.count(".") > 20:
        return []
    classes = [node.id for node in _by_name(graph, root, owner) if node.kind == "class"]
    return list({it.id: it for id in classes for it in inherited(graph, id, name)}.values())


def _is_stub(node: Node) -> bool:
    return node.file is not None and conventions_of(node.file).is_stub(node.file)
