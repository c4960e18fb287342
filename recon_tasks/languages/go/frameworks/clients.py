"""The requests that net/http's client sends, and that tests make with httptest. Internal."""

from recon_tasks.languages.go.linking.file import File
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import hosts_of, requested_path
from recon_tasks.model import UNKNOWN, Request

_VERBS = {"Get": "GET", "Head": "HEAD", "Post": "POST", "PostForm": "POST"}


def link(file: File, found: Findings) -> None:
    for call, name in file.library_calls("net/http", "net/http/httptest"):
        owner, _, name = name.rpartition(".")
        match owner, name, call.arguments:
            case "" | "Client" | "DefaultClient", _, [address, *_] if name in _VERBS:
                methods = [_VERBS[name]]
            case "", "NewRequest" | "NewRequestWithContext", [*_, method, address, _]:
                methods = [it or "GET" for it in file.texts(method)]
            case _:
                continue
        for text in file.texts(address):
            if (path := requested_path(text)) is not None:
                source = file.ids[call.source]
                found.part.requests += [
                    Request(source, verb, path, call.line, hosts=hosts_of(text))
                    for verb in (it.upper() if it.isalpha() else UNKNOWN for it in methods)
                ]
