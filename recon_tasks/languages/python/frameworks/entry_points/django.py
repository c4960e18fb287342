"""Django's management commands. Internal."""

import re

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.linking.values import Class, Function
from recon_tasks.model import EntryPoint

_PLACE = re.compile(r"(?:^|/)management/commands/([^/_][^/]*)\.py$")
_HANDLERS = ("handle", "handle_app_config", "handle_label")


def link(file: File, found: Findings) -> None:
    """Django finds a command by its place and the name of its class, whatever its bases."""
    place, definition = _PLACE.search(file.path), file.definitions.get("Command")
    if place is None or definition is None or definition.kind != "class" or file.is_test:
        return
    command = Class(file.path, "Command")
    methods = [file.names.in_class(command, name) for name in _HANDLERS]
    handlers = [method for method in methods if isinstance(method, Function)]
    own = [handler for handler in handlers if handler.path == file.path]
    target = (own or handlers)[0] if handlers else command
    lines = definition.line, definition.end_line
    found.part.entry_points.append(EntryPoint("management_command", place[1], target.id, *lines))
