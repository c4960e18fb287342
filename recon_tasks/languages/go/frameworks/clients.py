"""The requests that net/http's client sends, and that tests make with httptest. Internal.

A *wrapper* is a function whose address ends with one of its parameters. It notes what it puts
before that, and each call that passes it a path is a request through that note.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from recon_tasks.languages.go.linking.file import File
from recon_tasks.languages.go.linking.operands import Mode
from recon_tasks.languages.go.terms import Call, Operation, Slot, Term, Text
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import Rewrite, hosts_of, requested_path
from recon_tasks.languages.kit.text import only
from recon_tasks.model import UNKNOWN, Request

MAX_WRAPPERS = 3
"""How many wrappers of one file may call each other."""

_VERBS = {"Get": "GET", "Head": "HEAD", "Post": "POST", "PostForm": "POST"}
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_PARAMETER = re.compile(r"\{parameter (\d+)\}")
_WRAPPED = re.compile(r"(.*)\{parameter (\d+)\}(?:\?.*)?", re.DOTALL)


class _Sent(NamedTuple):
    """Its texts may hold the parameters of the function that sends it."""

    method: str
    address: str
    call: Call


def link(file: File, found: Findings) -> None:
    sent = list(_sent_directly(file))
    for it in sent:
        if not _is_wrapper(file, it):
            _request(file, found, it)
    for _ in range(MAX_WRAPPERS):
        wrappers = [it for it in sent if _is_wrapper(file, it)]
        for it in wrappers:
            _note(file, found, it)
        sent = list(_sent_through(file, wrappers)) if wrappers else []
    for call, callee in file.calls:
        if callee.mode is Mode.FUNCTION:
            _request_through(file, found, call, callee.ids[0])


def _sent_directly(file: File) -> Iterator[_Sent]:
    for call, name in file.library_calls("net/http", "net/http/httptest"):
        owner, _, name = name.rpartition(".")
        match owner, name, call.arguments:
            case "" | "Client" | "DefaultClient", _, [address, *_] if name in _VERBS:
                methods = [_VERBS[name]]
            case "", "NewRequest" | "NewRequestWithContext", [*_, method, address, _]:
                methods = [it or "GET" for it in file.texts(method, call.source)]
            case _:
                continue
        for text in file.texts(address, call.source):
            yield from (_Sent(it, text, call) for it in methods)


def _sent_through(file: File, wrappers: list[_Sent]) -> Iterator[_Sent]:
    by_id: dict[str, list[_Sent]] = {}
    for it in wrappers:
        by_id.setdefault(file.ids[it.call.source], []).append(it)
    for call, callee in (it for it in file.calls if it[1].mode is Mode.FUNCTION):
        for it in by_id.get(callee.ids[0], ()):
            yield _Sent(_filled(file, it.method, call), _filled(file, it.address, call), call)


def _filled(file: File, text: str, call: Call) -> str:
    given = dict(enumerate(call.arguments))
    return _PARAMETER.sub(lambda it: only(file.texts(given.get(int(it[1])), call.source)), text)


def _is_wrapper(file: File, sent: _Sent) -> bool:
    """A closure is none, since other files can't call it."""
    is_closure = file.body.definitions[sent.call.source].parent
    return not is_closure and bool(_WRAPPED.fullmatch(sent.address))


def _topic(function: str, position: int, method: str) -> str:
    return f"go sends {function} {position} {method}"


def _note(file: File, found: Findings, wrapper: _Sent) -> None:
    """Where the method is a parameter too, there is a note for each."""
    if parts := _WRAPPED.fullmatch(wrapper.address):
        base, id = _PARAMETER.sub(UNKNOWN, parts[1]), file.ids[wrapper.call.source]
        given = _METHODS if _PARAMETER.fullmatch(wrapper.method) else ()
        for method in given:
            found.note(Rewrite("", base, method).note(_topic(id, int(parts[2]), method)))
        own = wrapper.method.upper() if wrapper.method.isalpha() else UNKNOWN
        found.note(Rewrite("", base, own).note(_topic(id, int(parts[2]), "")))


def _request(file: File, found: Findings, sent: _Sent) -> None:
    address, call = _PARAMETER.sub(UNKNOWN, sent.address), sent.call
    method = sent.method.upper() if sent.method.isalpha() else UNKNOWN
    if (path := requested_path(address)) is not None:
        request = Request(file.ids[call.source], method, path, call.line, hosts=hosts_of(address))
        found.part.requests.append(request)


def _request_through(file: File, found: Findings, call: Call, function: str) -> None:
    """It has no method of its own, so it counts only if the function turns out to be a wrapper."""
    for position, argument in enumerate(call.arguments):
        for path in filter(_is_address, _texts(file, argument)):
            texts = (only(file.texts(it)) for it in call.arguments[:position])
            topic = _topic(function, position, next((it for it in texts if it in _METHODS), ""))
            found.part.requests.append(Request(file.ids[call.source], "", path, call.line, [topic]))


def _texts(file: File, term: Term) -> list[str]:
    is_text = type(term) in (Text, Operation, Slot) and file.may_be_text(term)
    return file.texts(term) if is_text else []


def _is_address(text: str) -> bool:
    return text.startswith(("/", "http://")) and text[1:2].isalpha()
