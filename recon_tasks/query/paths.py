"""The paths that a user types, as the store spells them. Internal."""

import os
from collections.abc import Iterator

from recon_tasks.store.graph.files import Files
from recon_tasks.store.graph.view import Graph


def storable(text: str) -> str:
    """`text` without the lone surrogates that bytes of no encoding become, which SQLite refuses."""
    return text.encode("utf-8", "replace").decode().replace("\0", "?")


def project_paths(root: str, path: str) -> Iterator[str]:
    """What `path` may be called in the project: seen from the working folder, then the root."""
    try:
        starts = [os.getcwd(), root]
    except OSError:
        starts = [root]
    for start in dict.fromkeys(starts):
        whole = os.path.normpath(os.path.join(start, path.replace("\\", "/")))
        for spelling in dict.fromkeys((whole, os.path.realpath(whole))):
            inside = os.path.join(spelling, "")
            if inside.startswith(top := os.path.join(root, "")):
                yield storable(inside[len(top) : -1].replace(os.sep, "/"))


def split_line(target: str) -> tuple[str, int | None]:
    """The path and line in `path:line`, `path:line:column` or `path:line-line`."""
    path, line = target.removesuffix(":"), None
    for _ in range(2):
        head, _, tail = path.rpartition(":")
        if head and (number := tail.partition("-")[0]).isdecimal() and len(number) < 10:
            path, line = head, int(number)
    return (target, None) if line is None else (path, line)


def source_paths(graph: Graph, root: str, path: str) -> list[str]:
    """The sources that `path` names, or else those whose paths end in it."""
    files = Files(graph.store)
    for inside in project_paths(root, path):
        if (file := files.get(inside)) and file.language:
            return [inside]
    if any(os.path.lexists(f"{root}/{inside}") for inside in project_paths(root, path)):
        return []
    ending = "/" + path.replace("\\", "/")
    return [it for it in graph.paths_named(ending.rpartition("/")[2]) if it.endswith(ending)]
