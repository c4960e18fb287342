"""Every node in one tree of folders, files and definitions. Internal."""

from collections import defaultdict
from collections.abc import Iterable

from recon_tasks.model import Node

FOLDER = "package"
"""The kind of a folder's node. Its id is its path with a last `/`; the root's is empty."""


def walk(nodes: Iterable[Node], root_name: str) -> list[Node]:
    """The root, each node followed by all inside it, and last the nodes that have no file.

    Each node in the tree names its parent. A folder is tagged `test` if all its modules are.
    """
    by_id = {node.id: node for node in nodes}
    children: defaultdict[str, list[Node]] = defaultdict(list)
    is_test: dict[str, bool] = {}
    folders: set[str] = set()
    for node in by_id.values():
        if (file := node.file) is None:
            continue
        if node.parent not in by_id or by_id[node.parent].file != file:
            in_file = node.id != file and file in by_id
            node = node._replace(parent=file if in_file else _folder_of(file))
            folder = file
            while folder := _folder_of(folder):
                folders.add(folder)
                if node.kind == "module":
                    is_test[folder] = is_test.get(folder, True) and "test" in node.tags
        children[node.parent or ""].append(node)
    for folder in folders:
        above, tags = _folder_of(folder), ("test",) * is_test.get(folder, False)
        name = folder[len(above) : -1]
        children[above].append(Node(folder, FOLDER, name, folder, parent=above, tags=tags))

    order, waiting = [], [Node("", FOLDER, root_name, "")]
    while waiting:
        order.append(node := waiting.pop())
        if inside := children.get(node.id):
            by_line = node.kind != FOLDER
            waiting += sorted(
                inside, key=lambda it: ((by_line and it.line) or 0, it.id), reverse=True
            )
    return order + [node for node in by_id.values() if node.file is None]


def _folder_of(path: str) -> str:
    return path[: path.rfind("/", 0, -1) + 1]
