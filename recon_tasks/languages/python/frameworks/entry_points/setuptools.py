"""The console scripts that a `setup.py` declares. Internal."""

import re

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python.facts import Script
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Snippet

_GROUPS = ("console_scripts", "gui_scripts")
_SECTION = re.compile(r"^\s*\[(.*)\]", re.MULTILINE)
_SCRIPT = re.compile(r"^\s*([^\s=#]+)\s*=\s*([\w.]+)\s*:\s*([\w.]+)", re.MULTILINE)


def link(file: File, found: Findings) -> None:
    for site in file.sites("setup") if file.path.rpartition("/")[2] == "setup.py" else ():
        call = file.made(file.snippet(site.slot))
        if call and file.is_a(call.callee, "setuptools.setup"):
            lines = _lines(file, file.option(call, "entry_points"))
            for name, module, attribute in _SCRIPT.findall("\n".join(lines)):
                file.add_script(Script(name, module, attribute, site.line))


def _lines(file: File, entry_points: Snippet | None) -> list[str]:
    """They are given as the text of an INI file, or as a dict of texts or of lists of lines."""
    if text := file.string(entry_points):
        _, *pieces = _SECTION.split(text)
        return [
            body for name, body in zip(pieces[::2], pieces[1::2], strict=True) if name in _GROUPS
        ]
    groups = [snippet for name, snippet in file.mapping(entry_points).items() if name in _GROUPS]
    return [file.string(it) or "" for group in groups for it in (group, *file.items(group))]
