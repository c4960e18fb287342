"""Set a project up for coding agents: their MCP settings, and when to use recon. Internal.

All are files of the project, which a team may commit, so none holds an absolute path.
"""

import json
import re
import shutil
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from recon_tasks.config import Layout
from recon_tasks.engine.setup import InitReport
from recon_tasks.errors import UsageError
from recon_tasks.workspace.guards import explained_failures

_HEADING = "## Finding code with recon"
_ADVICE = f"""\
{_HEADING}

The `recon` MCP server answers from a graph of this repository that is always current.

- To start a task, call `context` with it in a sentence. In unfamiliar code, call `overview` first.
- To learn who calls something, or how a request reaches it, use `neighbours` and `path`, not grep.
- Before you change a function or a field, call `impact` on it.
- After an edit, call `impact` with `since: "HEAD"` and `tests: true`, and run those tests.
- If an answer says that it may be incomplete, check the places that it names.
- Use grep for exact text, and for files that recon does not read, such as templates and SQL.
"""


class _NotEditableError(Exception):
    """Says why a file can't be added to without risk to what it holds."""


class _Agent(NamedTuple):
    settings: str  # the file
    servers: str  # the key in it
    instructions: str  # the file that the agent reads before each task
    root: str | None = None  # its name for the project's folder, if it may start us elsewhere

    def server(self) -> dict[str, str | list[str]]:
        if self.root:
            return {"type": "stdio", "command": "recon", "args": ["mcp", "--root", self.root]}
        return {"command": "recon", "args": ["mcp"]}

    def with_server(self, text: str) -> str:
        return (_in_toml if self.settings.endswith(".toml") else _in_json)(self, text)


_AGENTS = {
    "claude": _Agent(".mcp.json", "mcpServers", "CLAUDE.md"),
    "codex": _Agent(".codex/config.toml", "mcp_servers", "AGENTS.md"),
    "cursor": _Agent(".cursor/mcp.json", "mcpServers", "AGENTS.md", "${workspaceFolder}"),
    "gemini": _Agent(".gemini/settings.json", "mcpServers", "GEMINI.md"),
    "vscode": _Agent(
        ".vscode/mcp.json", "servers", ".github/copilot-instructions.md", "${workspaceFolder}"
    ),
}


def init_agents(layout: Layout, names: Sequence[str], *, write: bool) -> InitReport:
    known = ", ".join(_AGENTS)
    if not names:
        raise UsageError(f"there is no agent to write settings for; name one of {known}")
    additions: dict[str, Callable[[str], str]] = {}  # what makes each file's new text
    for name in names:
        if not (agent := _AGENTS.get(name)):
            raise UsageError(f"unknown agent `{name}`; the agents are {known}")
        additions |= {agent.settings: agent.with_server, agent.instructions: _with_advice}
    written: list[str] = []
    messages: list[str] = []
    for file, add in additions.items():
        if not write:
            messages += _shown(f"add to {file}:", add)
            continue
        try:
            with explained_failures(layout):
                has_changed = _edit(Path(layout.root).resolve(), file, add)
        except _NotEditableError as reason:
            messages += _shown(f"left {file}, which {reason}; add this to it yourself:", add)
        else:
            written += [file] * has_changed
            messages.append(
                f"added recon to {file}" if has_changed else f"{file} has recon already"
            )
    if not write:
        messages.append("nothing was changed; with --write, recon adds these itself")
    if not shutil.which("recon"):
        messages.append("`recon` is not on your PATH, so give its whole path as the command")
    return InitReport(tuple(written), tuple(messages))


def _shown(title: str, add: Callable[[str], str]) -> Iterator[str]:
    yield from (title, "", *add("").splitlines(), "")


def _edit(root: Path, file: str, add: Callable[[str], str]) -> bool:
    """Whether the file changed. It keeps its line ends and any byte order mark."""
    path = root / file
    is_stray_link = path.is_symlink() and not path.exists()
    if is_stray_link or not path.resolve().is_relative_to(root):
        raise _NotEditableError("is a link to no file of the project")
    try:
        content = path.read_bytes().decode() if path.exists() else ""
    except UnicodeDecodeError:
        raise _NotEditableError("is not UTF-8") from None
    mark = "\ufeff" if content.startswith("\ufeff") else ""
    old = content.removeprefix(mark).replace("\r\n", "\n")
    if (new := add(old)) == old:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    newline = "\r\n" if "\r\n" in content else "\n"
    # Only JSON can hold a lone surrogate, and there this escape is the right one.
    path.write_text(mark + new, encoding="utf-8", errors="backslashreplace", newline=newline)
    return True


def _in_json(agent: _Agent, text: str) -> str:
    try:
        settings = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError):
        raise _NotEditableError("has comments or is not valid JSON") from None
    servers = settings.setdefault(agent.servers, {}) if isinstance(settings, dict) else None
    if not isinstance(servers, dict):
        raise _NotEditableError(f"has no object for `{agent.servers}`")
    if "recon" in servers:
        return text
    servers["recon"] = agent.server()
    indent = re.search(r"^[ \t]+", text, re.MULTILINE)
    return json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"


def _in_toml(agent: _Agent, text: str) -> str:
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in agent.server().items())
    longer = _appended(text, f"[{agent.servers}.recon]\n{''.join(lines)}")
    try:
        servers = tomllib.loads(text).get(agent.servers)
        if isinstance(servers, dict) and "recon" in servers:
            return text
        tomllib.loads(longer)
    except tomllib.TOMLDecodeError:
        raise _NotEditableError(f"is not valid TOML, or has `{agent.servers}` inline") from None
    return longer


def _with_advice(text: str) -> str:
    return text if _HEADING in text else _appended(text, _ADVICE)


def _appended(text: str, block: str) -> str:
    """`block` after `text` and an empty line."""
    while text and not text.endswith("\n\n"):
        text += "\n"
    return text + block
