"""Next.js: the route handlers of `app/`, and the API routes of `pages/api/`. Internal."""

import re

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import ANY, Action
from recon_tasks.languages.kit.routing.mounts import Role, Router
from recon_tasks.languages.typescript.facts import MODULE, VERBS
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.literals import argument, option, texts
from recon_tasks.languages.typescript.linking.members import imported
from recon_tasks.languages.typescript.linking.paths import below, join, parent
from recon_tasks.languages.typescript.linking.targets import target_of
from recon_tasks.languages.typescript.linking.values import ABSENT, Module, Result

_HANDLERS = re.compile(r"(?:src/)?app/((?:(?!_)[^/]+/)*)route\.[jt]sx?")
_API_ROUTE = re.compile(r"(?:src/)?pages/(api(?:/.+?)??)(?:/index)?(?<!\.d)\.[jt]sx?")
_PARAMETER = re.compile(r"(\[?)\[(\.\.\.)?([^\[\]]+)\]\]?")
_MAX_WRAPPERS = 8


def link(file: File, found: Findings) -> None:
    evaluator, packages = file.evaluator, file.evaluator.modules.packages
    package = next(iter(packages.around(parent(file.path))), None)
    if package is None or not packages.is_dependency(package, "next"):
        return
    inner = below(package, file.path) or ""
    if place := _HANDLERS.fullmatch(inner):
        exported = {verb.upper(): verb.upper() for verb in VERBS if verb != "all"}
    elif place := _API_ROUTE.fullmatch(inner):
        exported = {"default": ANY}
    else:
        return
    router = Router(package, "next", Role.APP, (_base_path(file, package),))
    symbols = {file.id_at(index): it for index, it in enumerate(file.body.symbols)}
    for name, method in exported.items():
        value = imported(evaluator, Module(file.path), name)
        if value is None and not evaluator.declared.export(file.path, name):
            continue
        node = target_of(evaluator, value).node
        handler = node if isinstance(node, str) else None
        at = symbols.get(handler or "")
        lines = (at.line, at.end_line, at.docstring) if at else (1, 1, "")
        found.route(router, _path(place[1]), Action(method, handler, "nextjs"), *lines)


def _path(folder: str) -> str:
    """Groups and slots are no part of the path. Parameters are spelled as Express 5 does."""
    path = ""
    for step in filter(None, folder.split("/")):
        if found := _PARAMETER.fullmatch(step):
            written = "/" + ("*" if found[2] else ":") + re.sub(r"\W", "_", found[3])
            path += f"{{{written}}}" if found[1] else written
        elif not re.fullmatch(r"\(.*\)|@.*", step):
            path += "/" + step.replace("%5F", "_")
    return path


def _base_path(file: File, package: str) -> str:
    evaluator = file.evaluator
    for ending in ("js", "mjs", "ts"):
        path = join(package, f"next.config.{ending}")
        if evaluator.lookups.declared(path, MODULE):
            settings = evaluator.content(imported(evaluator, Module(path), "default"))
            settings = evaluator.content(evaluator.aliases(settings)[-1])
            for _ in range(_MAX_WRAPPERS):  # `withPlugin(settings)`
                if isinstance(settings, Result):
                    settings = argument(evaluator, settings.arguments, 0, settings.at)
            value = option(evaluator, settings, "basePath")
            return "" if isinstance(settings, Result) else "".join(texts(value or ABSENT))
    return ""
