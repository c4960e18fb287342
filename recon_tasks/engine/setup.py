"""Set a project up for `doit recon`. Internal."""

import os
from contextlib import suppress
from typing import NamedTuple

from recon_tasks.config import RECORD, Layout, settings_table
from recon_tasks.errors import UsageError
from recon_tasks.sources.patterns import Patterns
from recon_tasks.workspace.guards import explained_failures

_DODO = b"from recon_tasks.dodo import *  # noqa: F403\n"
_PYCACHE, _COMPILED = "__pycache__/", "dodo.pyc"


class InitReport(NamedTuple):
    """What `init` did."""

    written: tuple[str, ...]
    """The files that it created or added a line to."""
    messages: tuple[str, ...]


def init(layout: Layout) -> InitReport:
    with explained_failures(layout):
        offers_quiet = False
        with suppress(UsageError):  # a build reports bad settings
            offers_quiet = "line_numbers" not in settings_table(layout.root)[0]
        steps = {
            name: step(os.path.join(layout.root, name))
            for name, step in (("dodo.py", _dodo), (".gitignore", _ignore_lines))
        }
    written = tuple(name for name, (wrote, _) in steps.items() if wrote)
    messages = [message for _, message in steps.values()]
    if offers_quiet:
        messages.append("to commit .ste/state/, put `line_numbers = false` in recon.toml")
    return InitReport(written, tuple(messages))


def _dodo(path: str) -> tuple[bool, str]:
    if not os.path.lexists(path):
        with open(path, "xb") as file:
            file.write(_DODO)
        return True, "wrote dodo.py"
    if b"recon_tasks.dodo" in _read(path):
        return False, "dodo.py has recon's tasks already"
    return False, "left dodo.py as it is; add `from recon_tasks.dodo import task_recon` to it"


def _ignore_lines(path: str) -> tuple[bool, str]:
    content = _read(path)
    patterns = Patterns(content.decode("utf-8-sig", "replace").splitlines())
    lines = [] if patterns.match(RECORD, RECORD) else [RECORD]
    # doit imports dodo.py, so Python compiles it, in a project of any language.
    if not (patterns.match(_PYCACHE, _PYCACHE) or patterns.match(_PYCACHE + _COMPILED, _COMPILED)):
        lines.append(_PYCACHE)
    if not lines:
        return False, f".gitignore covers {RECORD} already"
    named = " and ".join(lines)
    if os.path.islink(path):
        return False, f"left .gitignore, which is a link; have git ignore {named}"
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    gap = newline if content and not content.endswith(b"\n") else b""
    with open(path, "ab") as file:
        file.write(gap + b"".join(line.encode() + newline for line in lines))
    return True, f"added {named} to .gitignore"


def _read(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read()
