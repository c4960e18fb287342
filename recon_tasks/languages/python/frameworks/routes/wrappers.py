"""Decorators of the project's own that are given a router's method and a path. Internal."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Made
from recon_tasks.languages.python.linking.extension import Site
from recon_tasks.languages.python.linking.values import Function


def wrapped_applications(file: File, methods: Sequence[str]) -> Iterator[tuple[Site, Made, None]]:
    """`@protected(router.get, "/a")` as `@router.get("/a")`, if the wrapper takes a `path`."""
    for site in file.method_sites():
        call = file.slots[site.slot]
        if not site.is_decorator or not isinstance(call, facts.Call) or len(call.arguments) < 2:
            continue
        given = file.snippet(call.arguments[0])
        method = file.opened(given).term
        if not isinstance(method, facts.Attribute) or method.name not in methods:
            continue
        made = file.head(file.snippet(site.slot))
        if not isinstance(made, Made) or not isinstance(made.callee, Function):
            continue
        if file.passed(made).get("path") == made.argument(1):
            inner = replace(made.call, arguments=made.call.arguments[1:2])
            yield site, Made(None, inner, made.snippet, given.at(method.base), method.name), None
