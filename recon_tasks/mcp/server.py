"""Offer the tools through the official SDK. Internal."""

import inspect
import threading
from collections.abc import Callable, Iterable
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from recon_tasks import __version__
from recon_tasks.errors import ReconError
from recon_tasks.mcp.tools import MOST_TOKENS, Tools
from recon_tasks.project import Project
from recon_tasks.text import printable

MOST_CHARACTERS = MOST_TOKENS * 4

_INSTRUCTIONS = """\
recon answers from a graph of this repository's Python, TypeScript, JavaScript and Markdown. Every
call sees the files as they are now, your own edits included. Start with `overview` in a new
project, `context` for a task, or `search` for one thing. Use `show` to read, `neighbours` and
`path` to follow calls, and `impact` around an edit. Each `file:line` in an answer is a valid
target. Edges are proven, never guessed, so dynamic calls are missing: answers count them as
unresolved."""

_HINTS = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)


def server_of(project: Project) -> MCPServer[Any]:
    server: MCPServer[Any] = MCPServer(
        "recon", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    # The SDK runs each call in a thread, and a refresh changes settings of the whole interpreter.
    turn = threading.Lock()
    tools = Tools(project)
    for name in vars(Tools):
        if not name.startswith("_"):
            method = getattr(tools, name)
            server.add_tool(
                _as_tool(method, turn),
                name,
                description=" ".join(method.__doc__.split()),
                annotations=_HINTS,
                structured_output=False,
            )
    return server


def _as_tool(method: Callable[..., Iterable[str]], turn: threading.Lock) -> Callable[..., str]:
    def tool(**arguments: Any) -> str:
        try:
            with turn:
                return _bounded(method(**arguments))
        except ReconError as error:
            raise ToolError(_bounded(str(error).split("\n"))) from None

    tool.__name__ = method.__name__
    vars(tool)["__signature__"] = inspect.signature(method).replace(return_annotation=str)
    return tool


def _bounded(lines: Iterable[str]) -> str:
    text = "\n".join(map(printable, lines))
    if len(text) <= MOST_CHARACTERS:
        return text
    kept = text[: MOST_CHARACTERS - 100]
    kept = kept.rpartition("\n")[0] or kept
    left = text.count("\n") - kept.count("\n")
    return f"{kept}\n... cut, with {left:,} more lines; ask a narrower question"
