"""Names for the anonymous functions that may deserve a node: handlers and test cases. Internal.

Such a node is provisional. Linking keeps it only if the call is what it looks like.
"""

import re
from functools import cache

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.extraction.outline import LazyCall, Outline
from recon_tasks.languages.typescript.extraction.syntax import (
    FUNCTIONS,
    Source,
    arguments_of,
    callee_of,
    field,
    key_of,
)
from recon_tasks.languages.typescript.facts import TEST_CASE

_HANDLERS = (*FUNCTIONS, "method_definition")
_MAX_TITLE = 120
_MAX_CHAINED = 32
_RUNNERS = re.compile(r"(?:it|test)(?:\.(?:only|skip|concurrent|serial))?")
_RUNNER_NAMES = ("it", "test", "only", "skip", "concurrent", "serial")


@cache
def callees_naming(cues: Cues) -> frozenset[str]:
    """The last names of the callees for which a callback may be named."""
    return cues.plugins.union(cues.paths, cues.handlers, cues.tables, _RUNNER_NAMES)


def name_callback(call: LazyCall, outline: Outline) -> tuple[Node, str] | None:
    """The function among a call's arguments that may deserve a node, and its name."""
    if call.name in _RUNNER_NAMES:
        return _test_case(call, outline.source)
    if call.name in outline.cues.plugins and call.arguments[0].type in FUNCTIONS:
        return call.arguments[0], "<plug-in>"
    if call.name in outline.cues.paths and call.arguments[0].type == "object":
        return _described_handler(call.arguments[0], outline.source)
    if call.name in outline.cues.handlers and call.callee.type == "member_expression":
        return _handler(call, outline.source, outline.cues.paths)
    return None


def name_table(call: LazyCall, outline: Outline) -> dict[int, str]:
    """The functions of `server.addService(Cart, { add() {…} })`, each named as `<RPC add>`."""
    if call.name not in outline.cues.tables or len(call.arguments) < 2:
        return {}
    table = call.arguments[1]
    entries = _entries(table, outline.source) if table.type == "object" else {}
    return {it.id: f"<RPC {_title(name)}>" for name, it in entries.items() if it.type in _HANDLERS}


def _test_case(call: LazyCall, source: Source) -> tuple[Node, str] | None:
    """The function of `it("adds", () => …)`, named `<test adds>`."""
    title = source.string(call.arguments[0])
    body = next((argument for argument in call.arguments if argument.type in FUNCTIONS), None)
    if title is None or body is None or not _RUNNERS.fullmatch(source.of(call.callee)):
        return None
    return body, f"{TEST_CASE}{_title(title)}>"


def _handler(call: LazyCall, source: Source, paths: frozenset[str]) -> tuple[Node, str] | None:
    """The function of `router.get("/a", () => …)`, wrapped or not, named `<GET /a>`."""
    function = call.arguments[-1]
    if function.type == "call_expression" and len(wrapped := arguments_of(function)) == 1:
        function = wrapped[0]
    if function.type == "object":
        function = _entries(function, source).get("handler", function)
    if function.type not in _HANDLERS:
        return None
    path, receiver = call.arguments[0], children_of(call.callee)[0]
    for _ in range(_MAX_CHAINED):  # `router.route("/a").get(…).post(…)`
        callee = callee_of(receiver) if receiver.type == "call_expression" else None
        if callee is None or callee.type != "member_expression":
            break
        if source.of(children_of(callee)[-1]) in paths:
            path = next(iter(arguments_of(receiver)), path)
            break
        receiver = children_of(callee)[0]
    text = source.string(path)
    if text is None and path.type in ("identifier", "member_expression", "template_string"):
        text = source.of(path).strip("`")
    return function, f"<{call.name.upper()} {_title(text or '…')}>"


def _described_handler(route: Node, source: Source) -> tuple[Node, str] | None:
    """The function of `app.route({ method: "GET", url: "/a", handler() {…} })`."""
    entries = _entries(route, source)
    function = entries.get("handler")
    if function is None or function.type not in _HANDLERS:
        return None
    method, path = (source.string(entries.get(key)) or "…" for key in ("method", "url"))
    return function, f"<{_title(method)} {_title(path)}>"


def _entries(literal: Node, source: Source) -> dict[str, Node]:
    keyed = ((key_of(entry), entry) for entry in children_of(literal))
    return {source.name(key): field(entry, "value") or entry for key, entry in keyed if key}


def _title(text: str) -> str:
    return " ".join(text.split())[:_MAX_TITLE]
