"""Fastify: routes, plug-ins under their prefixes, and `@fastify/autoload`. Internal.

A plug-in's router is named by its first parameter, and `register` mounts that.
"""

import re
from collections.abc import Iterator

from recon_tasks.languages import UNKNOWN
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import ANY, Action
from recon_tasks.languages.kit.routing.mounts import Mount, Needs, Role, Router
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.facts import MODULE, VERBS, Invocation
from recon_tasks.languages.typescript.frameworks.handlers import (
    flat,
    guards_of,
    handler_of,
    is_parameter,
    named,
    unchained,
)
from recon_tasks.languages.typescript.linking import library
from recon_tasks.languages.typescript.linking.calls import callable_in
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.literals import argument, option, texts
from recon_tasks.languages.typescript.linking.members import imported
from recon_tasks.languages.typescript.linking.paths import below, join, parent
from recon_tasks.languages.typescript.linking.values import (
    ABSENT,
    Defined,
    External,
    Module,
    Result,
    Value,
)
from recon_tasks.languages.typescript.terms import Call, Declared, Entries, Member, Term

CUES = Cues(
    calls=frozenset((*VERBS, "route", "register", "addHook")),
    arguments=frozenset(("fastify$",)),
    plugins=frozenset(("register", "fp", "fastifyPlugin", "plugin")),
)

_NAME = "fastify"
_HOOKS = ("onRequest", "preParsing", "preValidation", "preHandler")
_CHAINED = (*VERBS, "route", "register", "addHook", "withTypeProvider", "decorate", "after")
_LOADERS = ("@fastify/autoload", "fastify-autoload")
_NOT_LOADED = re.compile(r"(?:^|/)\.|\.d\.ts$|(?:^|/)autohooks\.\w+$")
_INDEX = re.compile(r"(?:^|/)index\.[cm]?[jt]s$")


def link(file: File, found: Findings) -> None:
    routing = _Routing(file, found)
    calls = [
        (call, call.callee.name, router)
        for call in file.body.invocations
        if isinstance(call.callee, Member)
        and call.callee.name in _CHAINED
        and (router := routing.receiver(call.callee.owner))
    ]
    for call, name, router in calls:  # a hook also guards the routes that were added before it
        if name == "addHook":
            routing.hook(router, call)
    for call, name, router in calls:
        if name == "register":
            routing.register(router, call)
        elif name in (*VERBS, "route"):
            routing.route(router, name, call)
    for call in file.body.invocations:
        routing.hand_over(call)


class _Routing:
    def __init__(self, file: File, found: Findings) -> None:
        self._file, self._found, self._evaluator = file, found, file.evaluator
        self._hooks: dict[str, list[str]] = {}

    def receiver(self, term: Term) -> Router | None:
        while isinstance(term, Call) and isinstance(term.callee, Member):
            if term.callee.name not in _CHAINED:
                break
            term = term.callee.owner
        value = self._file.names.held(term)
        match unchained(value, _CHAINED):
            case Result(External("fastify", names=[] | ["fastify"]), _, at, label) if label:
                return named(_NAME, Role.APP, at.path, label)
        if not isinstance(term, Declared):
            return None
        is_typed = isinstance(value, External) and value.package == _NAME
        if is_typed and isinstance(value, External) and value.names != ("FastifyInstance",):
            return None
        if (is_typed or value is None) and is_parameter(self._file, term):
            role = Role.ROUTER if is_typed else Role.PARAMETER
            return named(_NAME, role, self._file.path, term.key)
        match self._evaluator.declared.typing(Defined(self._file.at, term.key)).value:
            case Call(Member(Declared() as owner, "withTypeProvider")):
                return self.receiver(owner) if is_parameter(self._file, owner) else None
        return None

    def hook(self, router: Router, call: Invocation) -> None:
        """What a whole application uses guards nothing in particular."""
        name = "".join(texts(self._file.names.held(call.arguments[0])))
        if name in _HOOKS and router.role != Role.APP:
            self._hooks.setdefault(router.key, []).extend(guards_of(self._file, call.arguments[1:]))

    def route(self, router: Router, verb: str, call: Invocation) -> None:
        file, arguments = self._file, call.arguments
        entries = dict(it for term in arguments if isinstance(term, Entries) for it in term.entries)
        first = file.names.held(arguments[0])
        if verb == "route":
            methods = texts(option(self._evaluator, first, "method"))
            paths = [
                it for key in ("url", "path") for it in texts(option(self._evaluator, first, key))
            ]
        else:
            methods, paths = [ANY if verb == "all" else verb], texts(first) * (len(arguments) > 1)
        for path in paths[:1]:
            if router.role == Role.PARAMETER and not path.startswith(("/", "*")):
                return
            hooks = guards_of(file, flat(entries.get(name) for name in _HOOKS))
            needs = Needs((*self._hooks.get(router.key, ()), *hooks))
            last = arguments[-1]
            if last and (verb == "route" or "handler" in entries):
                last = entries.get("handler") or Member(last, "handler")
            handler = handler_of(file, last)
            for method in methods:
                action = Action(ANY if UNKNOWN in method else method.upper(), handler, _NAME, needs)
                self._found.route(router, path, action, call.line)

    def register(self, router: Router, call: Invocation) -> None:
        plugin = library.awaited(self._file.names.held(call.arguments[0]))
        options = argument(self._evaluator, call.arguments, 1, self._file.at)
        if not (isinstance(plugin, External) and plugin.package in _LOADERS):
            return self._mount(router, plugin, self._prefix(options))
        if router.role != Role.APP:  # Fastify's command line starts from a plug-in
            router = Router(router.key, _NAME, Role.APP, is_test=router.is_test)
        # The options that it passes on from there have no prefix.
        prefix = self._prefix(option(self._evaluator, options, "options")).replace(UNKNOWN, "")
        for path, inner in self._loaded(option(self._evaluator, options, "dir")):
            own = self._evaluator.content(imported(self._evaluator, Module(path), "autoPrefix"))
            inner = "".join(texts(own)) if own and own is not ABSENT else inner
            self._mount(router, Module(path), f"{prefix.rstrip('/')}/{inner.lstrip('/')}")

    def _prefix(self, options: Value) -> str:
        return "".join(texts(option(self._evaluator, options, "prefix")))

    def _loaded(self, folder: Value) -> Iterator[tuple[str, str]]:
        """Each file that autoload takes, and its folder from there. An index hides its siblings."""
        match folder:
            case Result(External("path", names=["join" | "resolve"]), [_, *steps], at) if steps:
                written = [text for it in steps for text in texts(self._evaluator.value(it, at))]
                root, lookups = join(parent(at.path), "/".join(written)), self._evaluator.lookups
                paths = [it for it in lookups.files_below(root) if lookups.declared(it, MODULE)]
                indexed = {parent(it) for it in paths if _INDEX.search(it)}
                for path in paths:
                    inner = below(root, path) or ""
                    is_hidden = parent(path) in indexed and not _INDEX.search(path)
                    if not is_hidden and not _NOT_LOADED.search(inner):
                        yield path, parent(inner)

    def _mount(self, router: Router, plugin: Value, prefix: str) -> None:
        evaluator = self._evaluator
        if isinstance(plugin, Module):
            plugin = callable_in(evaluator, imported(evaluator, plugin, "default"))
        match plugin:  # such a plug-in shares its parent's scope, so it has no prefix
            case Result(External("fastify-plugin"), arguments, at):
                plugin, prefix = argument(evaluator, arguments, 0, at), ""
        self._give(router, plugin, 0, prefix)

    def hand_over(self, call: Invocation) -> None:
        """`addRoutes(app)` makes the function's parameter another name for the instance."""
        for position, term in enumerate(call.arguments):
            if isinstance(term, Declared) and (router := self.receiver(term)):
                self._give(router, self._file.names.held(call.callee), position, "")

    def _give(self, router: Router, function: Value, position: int, prefix: str) -> None:
        if isinstance(function, Defined):
            for formal in self._evaluator.declared.parameters(function)[position : position + 1]:
                child = named(_NAME, Role.PARAMETER, function.at.path, formal.key)
                needs = Needs(tuple(self._hooks.get(router.key, ())))
                self._found.mount(child, Mount(router, prefix, needs))
