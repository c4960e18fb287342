"""The pages that Next.js, Nuxt and SvelteKit make from the places of files. Internal."""

import re

from recon_tasks.languages import EntryPoint
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.typescript.facts import DEPENDENCY, MODULE
from recon_tasks.languages.typescript.linking import applications, members, targets
from recon_tasks.languages.typescript.linking.applications import Application
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.paths import below, join, parent
from recon_tasks.languages.typescript.linking.values import Module
from recon_tasks.model import PAGE

_NEXT_APP = re.compile(r"(?:src/)?app/((?:(?!_)[^/]+/)*)(page|layout|template)\.[jt]sx?")
_NEXT_PAGES = re.compile(r"(?:src/)?pages/(?!api/|_document\.|_error\.)(.+)\.[jt]sx?")
_NEXT_LOADERS = (
    "getServerSideProps", "getStaticProps", "getStaticPaths", "generateMetadata",
    "generateStaticParams",
)  # fmt: skip
_NUXT_PAGES = re.compile(r"pages/(.+?)(?:\.client|\.server)?\.vue")
_SVELTE_ROUTES = re.compile(r"routes/((?:[^/]+/)*)\+(page|layout)(?:@[^/]*)?\.svelte")
_SVELTE_ENDINGS = (".ts", ".js", ".server.ts", ".server.js")
_PARAMETER = re.compile(r"\[(\[)?(\.\.\.)?([\w-]+)(?:=\w+)?\]\]?")
_UNSEEN = re.compile(r"\(.*\)|@.*")  # a group of routes, or a slot


def link(file: File, found: Findings) -> None:
    app = applications.application_of(file.evaluator.lookups, file.path)
    if app is None:
        _next(file, found)
    elif app.framework == applications.NUXT:
        _nuxt(file, found, app)
    elif route := _SVELTE_ROUTES.fullmatch(below(app.source, file.path) or ""):
        stem = join(parent(file.path), f"+{route[2]}")
        loaders = [(stem + it, name) for it in _SVELTE_ENDINGS for name in ("load", "actions")]
        _add(file, found, route[1] + "*" * (route[2] == "layout"), loaders)


def _next(file: File, found: Findings) -> None:
    packages = file.evaluator.modules.packages
    root = next(iter(packages.around(parent(file.path))), None)
    if root is None or packages.setting(root, DEPENDENCY + "next") is None:
        return
    path = below(root, file.path) or ""
    if route := _NEXT_APP.fullmatch(path):
        address = route[1] + "*" * (route[2] != "page")
    elif route := _NEXT_PAGES.fullmatch(path):
        address = "*" if route[1] == "_app" else _without_index(route[1])
    else:
        return
    _add(file, found, address, [(file.path, name) for name in _NEXT_LOADERS])


def _nuxt(file: File, found: Findings, app: Application) -> None:
    path = below(app.source, file.path) or ""
    if path == "app.vue":
        _add(file, found, "*", [])
    elif route := _NUXT_PAGES.fullmatch(path):
        # Nuxt 2 writes `_id` for `[id]`, and `_` for all that follows.
        address = re.sub(r"(?<![^/])_(\w*)", lambda it: f":{it[1]}" if it[1] else "*", route[1])
        is_frame = file.evaluator.lookups.is_folder(file.path.removesuffix(".vue"))
        _add(file, found, _without_index(address) + "/*" * is_frame, [])


def _without_index(address: str) -> str:
    return re.sub(r"(?<![^/])index$", "", address)


def _add(file: File, found: Findings, address: str, loaders: list[tuple[str, str]]) -> None:
    """Make the file's default export a page, which uses the exports that load its data."""

    def exported(path: str, name: str) -> str | None:
        if not file.evaluator.lookups.declared(path, MODULE):
            return None
        value = members.imported(file.evaluator, Module(path), name)
        node = targets.named(file.evaluator, value).node
        return node if isinstance(node, str) else None

    component = exported(file.path, "default")
    if component is None:
        return
    steps = [it for it in address.split("/") if it and not _UNSEEN.fullmatch(it)]
    name = "/" + _PARAMETER.sub(_parameter, "/".join(steps))
    own = {file.id_at(index): it for index, it in enumerate(file.body.symbols) if file.is_node(it)}
    line = own[component].line if component in own else 1
    found.part.entry_points.append(EntryPoint(PAGE, name, component, 1, own[file.path].end_line))
    for loader in filter(None, (exported(*it) for it in loaders)):
        if component in own:
            found.part.edge(component, "uses", loader, line)
        else:
            found.part.entry_points.append(EntryPoint(PAGE, name, loader, 1, 1))


def _parameter(written: re.Match[str]) -> str:
    is_optional, is_rest, name = written.groups()
    return f"{'*' if is_rest else ':'}{name}{'?' if is_optional else ''}"
