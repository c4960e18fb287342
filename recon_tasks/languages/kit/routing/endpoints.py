"""From routes to endpoints with whole paths. Internal."""

from collections.abc import Sequence

from msgspec import Struct

from recon_tasks.languages.kit.routing.mounts import NOTHING, Mounts, Needs, Place, Router
from recon_tasks.model import Details, Node, Parameter, node_id

ANY = "ANY"
"""The method of a route that takes all, or whose methods can't be read."""


class Action(Struct, array_like=True, frozen=True):
    """What answers one HTTP method."""

    method: str
    handler: str | None  # an id
    framework: str
    needs: Needs = NOTHING
    responses: tuple[str, ...] = ()  # ids of models
    uses: tuple[str, ...] = ()  # ids of what else the framework consults to answer


class Route(Struct, array_like=True):
    """An endpoint whose path still lacks its router's."""

    router: Router
    path: str
    action: Action
    line: int
    end_line: int
    docstring: str = ""


class Placed(Struct):
    """A route at one of its router's places."""

    route: Route
    place: Place

    @property
    def pieces(self) -> list[str]:
        """The prefixes and the route's own path, which each framework joins in its own way."""
        return [piece for piece in (*self.place.prefixes, self.route.path) if piece]

    @property
    def needs(self) -> Needs:
        return self.place.needs + self.route.action.needs

    def endpoint(self, file: str, path: str, parameters: list[Parameter], *, is_test: bool) -> Node:
        """The node, given the whole path."""
        route, action, needs = self.route, self.route.action, self.needs
        details = Details(
            method=action.method,
            path=path,
            framework=action.framework,
            handler=action.handler,
            parameters=parameters,
            request_models=list(needs.models),
            response_models=list(action.responses),
            guards=list(needs.guards),
        )
        outside_path = {it["name"] for it in parameters if it["location"] != "path"}
        if required := [name for name in needs.required if name in outside_path]:
            details["required_parameters"] = required
        name, where = f"{action.method} {path}", (file, route.line, route.end_line, file)
        tags = ("test",) * is_test + ("unmounted",) * (not self.place.is_mounted)
        return Node(
            node_id(file, name), "endpoint", name, name, *where, "", route.docstring, tags, details
        )


def place(routes: Sequence[Route], mounts: Mounts) -> list[Placed]:
    """Each of one file's routes, in the given order, at each place of its router."""
    found = [
        Placed(route, place)
        for route in routes
        if mounts.is_router(route.router)
        for place in mounts.places(route.router)
    ]
    # One declaration can be in several routers, of which only some are served.
    served = {(it.route.line, it.route.path) for it in found if it.place.is_mounted}
    return [
        it for it in found if it.place.is_mounted or (it.route.line, it.route.path) not in served
    ]
