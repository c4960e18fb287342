"""Flask-RESTful and Flask-RESTX, whose APIs and namespaces are routers of Flask. Internal."""

from recon_tasks.languages.kit.routing.mounts import NOTHING, Mount, Needs, Role
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import text
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet
from recon_tasks.languages.python.frameworks.routes.routers import Routers
from recon_tasks.languages.python.frameworks.routes.views import guard

_APIS = ("flask_restful.Api()", "flask_restx.Api()")
_MADE_BY_AN_API = "flask_restx.Api().namespace()"
_NAMESPACES = ("flask_restx.Namespace()", _MADE_BY_AN_API)

ROLES = dict.fromkeys(_APIS + _NAMESPACES, Role.ROUTER)


def configure(file: File, made: Made) -> tuple[str, Needs]:
    """The prefix and the guards that the call of an API or a namespace sets."""
    if file.is_a(made, *_APIS):
        prefix = text(file, file.option(made, "prefix"), "")
    elif file.is_a(made, *_NAMESPACES):
        name = text(file, made.argument(0, "name"))
        prefix = text(file, made.argument(2, "path"), f"/{name}").rstrip("/")
    else:
        return "", NOTHING
    return prefix, Needs(tuple([guard(file, it) for it in file.items(made.keyword("decorators"))]))


def note_mounts(file: File, routers: Routers) -> None:
    """Call it after the routes, by when `routers` knows whether the file has any router."""
    for _, call in file.calls("add_namespace"):
        routers.mount_at(call.receiver, call.argument(0, "ns"), call.argument(1, "path"))
    for _, call in file.calls("init_app"):
        if file.is_a(file.value(call.receiver), *_APIS):
            routers.mount(call.argument(0, "app"), call.receiver, [Mount(None)])
    for made in routers.calls_in_variables():
        parent: Snippet | None = None
        if file.is_a(made, _MADE_BY_AN_API):
            parent = made.receiver
        elif file.is_a(made, *_APIS):
            parent = made.argument(0, "app")
        if parent and file.options(parent):
            routers.mount(parent, made.snippet, [Mount(None)])
