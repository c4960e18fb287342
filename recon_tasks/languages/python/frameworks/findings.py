"""What the frameworks find in one file, for `link` to give and `compose` to finish. Internal."""

from msgspec import Struct
from msgspec.structs import replace

from recon_tasks.languages.python.facts import Script
from recon_tasks.languages.python.frameworks.mounts import (
    NOTHING,
    Mount,
    Needs,
    Note,
    Router,
    mount_note,
)
from recon_tasks.languages.python.frameworks.reading.file import File, Site
from recon_tasks.model import EntryPoint, Request


class Action(Struct, array_like=True, frozen=True):
    """What answers one HTTP method."""

    method: str
    handler: str | None  # an id
    framework: str
    needs: Needs = NOTHING
    responses: tuple[str, ...] = ()  # ids of models


class Route(Struct, array_like=True):
    """An endpoint whose path still lacks its router's."""

    router: Router
    path: str
    action: Action
    line: int
    end_line: int
    docstring: str = ""


class Command(Struct, array_like=True):
    """A command whose name still lacks its groups'."""

    router: Router  # the command itself, as it is mounted in groups
    entry_point: EntryPoint


class Findings:
    def __init__(self, file: File) -> None:
        self._file = file
        self.routes: list[Route] = []
        self.commands: list[Command] = []
        self.entry_points: list[EntryPoint] = []
        self.scripts: list[Script] = []
        self.requests: list[Request] = []
        self.notes: list[Note] = []

    def mount(self, child: Router, mount: Mount) -> None:
        self.notes.append(mount_note(child, replace(mount, is_test=self._file.is_test)))

    def route(self, router: Router, path: str, action: Action, at: Site | int) -> None:
        """Add the route of a site or a line. That of a decorator spans its definition too."""
        line = at if isinstance(at, int) else at.line
        route = Route(router, path, action, line, line)
        if isinstance(at, Site) and at.is_decorator:
            route.end_line, route.docstring = at.definition.end_line, at.definition.docstring
        self.routes.append(route)
