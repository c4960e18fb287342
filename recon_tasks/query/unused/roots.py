"""What is used with no edge to show it: entry points, public names and hooks. Internal."""

from collections.abc import Container, Iterator, Sequence

from recon_tasks.knowledge.conventions import conventions_of, copied_folder, is_constructor
from recon_tasks.model import PAGE, Node, path_of
from recon_tasks.query.unused.mentions import words_by_node
from recon_tasks.store.graph.view import Graph

_PLAIN_DECORATORS = {"property", "static", "classmethod", "abstract"}


def entry_points(graph: Graph) -> Iterator[str]:
    yield from (node.id for node in graph.endpoints() if "test" not in node.tags)
    for path, entry in graph.entry_points():
        if (node := graph.node(entry.target)) and "test" not in node.tags:
            yield from (path, entry.target)


def exported(graph: Graph, product: Sequence[Node]) -> Iterator[str]:
    """What a library exports by its language's own rule.

    A language's code is no library if it serves endpoints or has a program in the root folder.
    """
    programs = [path for path, it in graph.entry_points() if it.kind == "main" and "/" not in path]
    programs += [node.id for node in graph.endpoints() if "test" not in node.tags]
    applications = set(map(conventions_of, programs))
    for node in product:
        if (own := conventions_of(node.id)) not in applications and own.is_exported(node):
            yield node.id


def public_names(graph: Graph, root: str, modules: Sequence[Node]) -> Iterator[str]:
    """What a package's front file defines or imports, with the public members of that.

    An application offers only what it names. That is a top folder that serves endpoints, or the
    folder of a build tool's settings that has pages.
    """
    applications = {_top(node.id) for node in graph.endpoints() if "test" not in node.tags}
    homes = {
        folder
        for folder, _, name in (module.id.rpartition("/") for module in modules)
        if conventions_of(name).is_tool_file(name)
    }
    sites = {_home(it.target, homes) for _, it in graph.entry_points() if it.kind == PAGE} - {None}
    for module in modules:
        if not conventions_of(module.id).is_front(module.id.rpartition("/")[2]):
            continue
        offered = [module.id, *(it.target for it in graph.edges_from(module.id, "imports"))]
        named = words_by_node(graph, root, module.id).get(module.id, set())
        while offered:
            yield (id := offered.pop())
            is_whole = id != path_of(id) or not (
                _top(id) in applications or _home(id, homes) in sites
            )
            for member in graph.file(path_of(id)).members.get(id, ()):
                if not member.name.startswith("_") and (is_whole or member.name in named):
                    offered.append(member.id)


def _top(id: str) -> str:
    return id.partition("/")[0]


def _home(id: str, homes: Container[str]) -> str | None:
    """The innermost of these folders that holds a node."""
    folder = path_of(id)
    while folder:
        if (folder := folder.rpartition("/")[0]) in homes:
            return folder
    return None


def goes_with_parent(graph: Graph, node: Node) -> bool:
    """Whether it is no use to ask about it apart from what holds it."""
    if (parent := graph.node(node.parent or "")) is None:
        return False
    if parent.kind == "module":
        return node.kind not in ("class", "function") or node.name.startswith("__")
    if parent.kind == "class" and node.kind == "method":
        return is_constructor(node.id) or conventions_of(node.id).is_implicit(node)
    return True


def is_hook(graph: Graph, node: Node) -> bool:
    """Whether a library or a registry may hold it or call it by its name."""
    details = node.details or {}
    if len(details.get("decorators", ())) > len(_PLAIN_DECORATORS.intersection(node.tags)):
        return True
    if node.kind == "class":
        is_record = "entity" in details and not details["entity"]["table"]
        return not is_record and any(_bases(graph, node.id))
    owner = node.parent or ""
    return node.kind == "method" and (
        _has_outside_base(graph, owner) or (node.name[:1] != "_" and _is_handed_on(graph, owner))
    )


def _is_handed_on(graph: Graph, id: str) -> bool:
    """Whether other code only names the class, so that a library must be what puts it to work."""

    def from_elsewhere(target: str) -> Iterator[str]:
        for edge in graph.edges_to(target):
            is_own = f"{edge.source}.".startswith(f"{id}.") or edge.kind in ("contains", "imports")
            if not is_own and (source := graph.node(edge.source)) and "test" not in source.tags:
                yield edge.kind

    members = graph.file(path_of(id)).members.get(id, ())
    return set(from_elsewhere(id)) == {"uses"} and not any(
        any(from_elsewhere(it.id)) for it in members
    )


def _bases(graph: Graph, id: str) -> Iterator[str]:
    idle = conventions_of(id).idle_bases
    for edge in graph.edges_from(id, "inherits"):
        if not ((base := graph.node(edge.target)) and base.qualname.startswith(idle)):
            yield edge.target
    yield from (it.name for it in graph.unresolved_from(id) if it.kind == "inherits")


def _has_outside_base(graph: Graph, id: str) -> bool:
    """A mixin counts the bases of the classes that it is mixed into."""
    pending = [id, *(edge.source for edge in graph.edges_to(id, "inherits"))]
    seen = set(pending)
    while pending:
        node = graph.node(pending.pop())
        if node is None or node.file is None:
            return True
        pending += (new := set(_bases(graph, node.id)) - seen)
        seen |= new
    return False


def is_not_ours(module: Node) -> bool:
    """A copy, a stub, or a generated or tool's file, from which nobody would remove anything."""
    conventions, path = conventions_of(module.id), module.id
    is_tool = conventions.is_tool_file(path.rpartition("/")[2]) or conventions.is_launcher(path)
    is_derived = conventions.is_stub(path) or path.endswith(conventions.generated)
    return is_tool or is_derived or copied_folder(path) is not None
