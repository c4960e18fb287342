"""The routes of net/http, gin, echo, chi and gorilla/mux. Internal.

Their routers can be mounted in each other, so one pass reads a file's calls in order, and hands
each to the module of its library. `routing` has what those share.
"""

import re

from recon_tasks.languages.go.frameworks.holders import mounts
from recon_tasks.languages.go.frameworks.routes import chi, echo, gin, gorilla, standard
from recon_tasks.languages.go.frameworks.routes.routing import Routing
from recon_tasks.languages.go.imports import unversioned
from recon_tasks.languages.go.linking.file import File
from recon_tasks.languages.go.linking.operands import Mode
from recon_tasks.languages.go.linking.packages import is_test
from recon_tasks.languages.go.terms import Library
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings, routes_in
from recon_tasks.languages.kit.routing.endpoints import place
from recon_tasks.languages.lookups import Lookups
from recon_tasks.model import Parameter

_PARAMETER = re.compile(r"(?<=/)[:*](\w+)|\{([A-Za-z_]\w*)[:.}]")


def link(file: File, found: Findings) -> None:
    routing = Routing(file, found)
    chains = gorilla.Chains(routing)
    readers = {it.PATH: it.read for it in (chi, echo, gin, standard)}
    for call, callee in file.calls:
        if callee.mode is not Mode.LIBRARY or type(callee.type) is not Library:
            routing.holders.hand_over(call, callee)
            continue
        path, (owner, _, name) = unversioned(callee.type.path), callee.type.name.rpartition(".")
        if path == gorilla.PATH:
            chains.read(call, owner, name)
        elif path in readers:
            readers[path](routing, call, owner, name)
    chains.finish()
    routing.holders.finish()


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    for placed in place(routes_in(pending), mounts(lookups)):
        action = placed.route.action
        joint = "/" if action.framework == gin.NAME else ""
        path = re.sub("//+", "/", "/" + joint.join(placed.pieces))
        parameters = [
            Parameter(name="".join(names), location="path", type="string")
            for names in _PARAMETER.findall(path)
        ]
        id = part.add(placed.endpoint(part.path, path, parameters, is_test=is_test(part.path)))
        if action.handler:
            part.edge(id, "handled_by", action.handler, placed.route.line)
        for guard in (it for it in placed.needs.guards if "::" in it):
            part.edge(id, "uses", guard, placed.route.line)
