"""recon and codegraph, each set up on a git repository of its own."""

import subprocess
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus
from benchmarks.subjects import DJANGO, Subject
from benchmarks.timing import DOIT, RECON, commit_all, measure

PEER_VERSION = "1.6.1"
PEER_DEBOUNCE = 0.3
"""The seconds that codegraph's watcher waits after one file is saved. It can't be turned off."""


class Tool(NamedTuple):
    subject: Subject
    root: Path
    project: Path  # the copy of the subject that is edited
    commands: dict[str, list[str]]
    files: tuple[str, ...]  # all that it leaves in the project
    search: str  # its MCP tool that finds a name
    env: dict[str, str]


def recon(root: Path, subject: Subject = DJANGO, copies: int = 1, program: str = RECON) -> Tool:
    projects = [root / f"project{n}" for n in range(copies)] if copies > 1 else [root]
    for project in projects:
        subject.copy(project)
    measure([program, "init", "--root", "."], root)
    commit_all(root)
    # An id, since a name may have two definitions and recon does not guess which is meant.
    target = (projects[0] / subject.called).relative_to(root).as_posix()
    commands = {
        "first": [program, "build"],
        "update": [program, "build"],
        "doit": [DOIT, "recon"],
        "callers": [program, "callers", target],
        "serve": [program, "mcp"],
    }
    return Tool(subject, root, projects[0], commands, (".ste", ".doit.db"), "search", {})


def codegraph(root: Path, subject: Subject, home: Path) -> Tool:
    installed = corpus.FOLDER / f"codegraph-{PEER_VERSION}"
    program = installed / "node_modules/.bin/codegraph"
    if not program.exists():
        package = f"@colbymchenry/codegraph@{PEER_VERSION}"
        subprocess.run(["npm", "install", "--silent", "--prefix", installed, package], check=True)
    subject.copy(root)
    commit_all(root)
    home.mkdir()
    switches = "UPDATE_CHECK", "DOWNLOAD", "DAEMON", "INSTALL_REFRESH"
    env = {"HOME": str(home), "DO_NOT_TRACK": "1", "CODEGRAPH_TELEMETRY": "0"}
    env |= {f"CODEGRAPH_NO_{switch}": "1" for switch in switches}
    env["CODEGRAPH_MCP_TOOLS"] = "search"
    commands = {
        "first": [str(program), "init", "."],
        "update": [str(program), "sync"],
        "doit": [str(program), "sync"],
        "callers": [str(program), "callers", subject.called.rpartition("::")[2]],
        "serve": [str(program), "serve", "--mcp"],
    }
    return Tool(subject, root, root, commands, (".codegraph",), "codegraph_search", env)
