"""The pages in routers' tables, as entry points. Internal.

Tables nest across files as a server's routers do, so whole paths are made in `compose`.
"""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.msgpack import decode, encode

from recon_tasks.languages import UNKNOWN, EntryPoint, Lookups, node_id
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.mounts import Mount, Mounts, Role, Router
from recon_tasks.languages.typescript.linking import library, members, targets
from recon_tasks.languages.typescript.linking.calls import returned
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.text import text_of
from recon_tasks.languages.typescript.linking.values import Defined, Module, Value
from recon_tasks.languages.typescript.terms import Term
from recon_tasks.languages.typescript.views import Table, Views
from recon_tasks.model import PAGE

_ROOT = Router("", PAGE, Role.APP)


class _Found(Struct, array_like=True):
    router: Router
    path: str
    target: str
    line: int
    end_line: int


def link(file: File, found: Findings) -> bytes | None:
    views = file.body.views or Views()
    for nesting in views.nestings:
        child, parent = _router(file, nesting.child), _router(file, nesting.parent)
        if child and parent:
            found.mount(child, Mount(parent, _path(file, nesting.path)))
    pages = []
    for page in views.pages:
        router = _router(file, page.table)
        target = targets.named(file.evaluator, _component(file, page.component)).node
        if router and isinstance(target, str):
            pages.append(_Found(router, _path(file, page.path), target, page.line, page.end_line))
    return encode(pages) if pages else None


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    mounts = Mounts(lookups)
    for page in decode(pending, type=list[_Found]):
        paths = {_joined((*place.prefixes, page.path)) for place in mounts.places(page.router)}
        for path in sorted(paths):
            name = path if path.startswith(("/", UNKNOWN)) else f"/{path}"
            part.entry_points.append(EntryPoint(PAGE, name, page.target, page.line, page.end_line))


def _router(file: File, table: Table | None) -> Router | None:
    if table is None:
        return _ROOT
    if table.name is None:
        role = Role.APP if table.is_top else Role.FRAGMENT if table.is_known else Role.PARAMETER
        return Router(node_id(file.path, table.key), PAGE, role)
    value = file.evaluator.aliases(file.evaluator.name(table.name, file.at))[-1]
    if not isinstance(value, Defined):
        return None
    return Router(node_id(value.at.path, value.key), PAGE, Role.PARAMETER)


def _component(file: File, term: Term) -> Value:
    """A name, or for a function such as `() => import("./A.vue")` what it loads."""
    evaluator = file.evaluator
    name = evaluator.name(term, file.at)
    loaded = library.awaited(returned(evaluator, name))
    return members.imported(evaluator, loaded, "default") if isinstance(loaded, Module) else name


def _path(file: File, steps: list[Term]) -> str:
    return _joined(text_of(file.evaluator.value(step, file.at)) for step in steps)


def _joined(steps: Iterable[str]) -> str:
    """A step that starts with `/` is a whole path. The result does only if one of them did."""
    start, segments = "", list[str]()
    for step in steps:
        if step.startswith("/"):
            start, segments = "/", []
        segments += (segment for segment in step.split("/") if segment not in ("", "."))
    return start + "/".join(segments)
