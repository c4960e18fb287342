"""Offer the tools through the official SDK. Internal."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, Tool, ToolAnnotations

from recon_tasks import __version__
from recon_tasks.errors import ReconError
from recon_tasks.mcp.calls import Calls
from recon_tasks.mcp.tools import MOST_TOKENS, Tools
from recon_tasks.project import Project
from recon_tasks.sources.checkout import has_other_worktrees
from recon_tasks.text import printable, some

MOST_CHARACTERS = MOST_TOKENS * 4

_INSTRUCTIONS = """\
recon answers from a graph of this repository's Python, TypeScript, JavaScript and Markdown. Every
call sees the files as they are now, your own edits included. Start with `overview` in a new
project, `context` for a task, or `search` for one thing. Use `show` to read, `neighbours` and
`path` to follow calls, and `impact` around an edit. Each `file:line` in an answer is a valid
target. Edges are proven, never guessed, so dynamic calls are missing: an answer that may lack
some says so, with the places to check."""

_HINTS = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)


class _StrictServer(MCPServer[Any]):
    """The SDK drops an argument that a tool lacks, and so would answer another question."""

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            tool.input_schema["additionalProperties"] = False
        return tools

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        for tool in await self.list_tools():
            taken = tool.input_schema["properties"]
            unknown = [f"`{it}`" for it in arguments if it not in taken]
            if tool.name == name and unknown:
                takes = ", ".join(taken) or "none"
                message = f"`{name}` has no argument {some(unknown)}; it takes {takes}"
                raise ToolError(_bounded([message]))
        return await super().call_tool(name, arguments, context)


def server_of(project: Project) -> MCPServer[Any]:
    """A server for the repository of `project`, which it opens anew to hear of progress."""
    server = _StrictServer(
        "recon", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    calls = Calls()
    tools = Tools(Project(project.root, progress=calls.progress))
    for name in vars(Tools):
        if not name.startswith("_"):
            method = getattr(tools, name)
            server.add_tool(
                _as_tool(method, calls, project.root),
                name,
                description=" ".join(method.__doc__.split()),
                annotations=_HINTS,
                structured_output=False,
            )
    return server


def _as_tool(method: Callable[..., Iterable[str]], calls: Calls, root: str) -> Callable[..., str]:
    def tool(call: Context[Any, Any], **arguments: Any) -> str:
        # The agent may be working in another checkout than the one that the server was given.
        heading = [f"worktree: {root}"] if has_other_worktrees(root) else []
        try:
            with calls.turn_of(call):
                return _bounded([*heading, *method(**arguments)])
        except ReconError as error:
            raise ToolError(_bounded([*error.without_shell().split("\n"), *heading])) from None

    tool.__name__ = method.__name__
    context = inspect.signature(tool).parameters["call"]
    parameters = context, *inspect.signature(method).parameters.values()
    vars(tool)["__signature__"] = inspect.Signature(parameters, return_annotation=str)
    return tool


def _bounded(lines: Iterable[str]) -> str:
    text = "\n".join(map(printable, lines))
    if len(text) <= MOST_CHARACTERS:
        return text
    kept = text[: MOST_CHARACTERS - 100]
    kept = kept.rpartition("\n")[0] or kept
    left = text.count("\n") - kept.count("\n")
    return f"{kept}\n... cut, with {left:,} more lines; ask a narrower question"
