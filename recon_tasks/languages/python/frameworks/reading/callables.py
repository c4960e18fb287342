"""What runs when a library calls an argument that it was given. Internal."""

from collections.abc import Iterator
from typing import NamedTuple

from recon_tasks.languages.kit import channels
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Value,
    options,
)

_WRAPPERS = ("functools.partial", "asgiref.sync_to_async", "asgiref.async_to_sync")


def inferred(file: File, snippet: Snippet | None) -> tuple[Value, ...]:
    """What the resolver knows a snippet to be, or in one turn of a loop, what the reader does."""
    if snippet is None:
        return ()
    if snippet.bound:
        return tuple(
            it for it in file.options(snippet) if isinstance(it, Class | Function | External)
        )
    frame = file.frame if snippet.path == file.path else file.names.resolver.frame(snippet.path)
    return options(frame.value(snippet.term))


def functions_in(file: File, snippet: Snippet | None) -> list[str]:
    """The ids of the project's functions, methods and classes that calling a snippet may run."""
    found = []
    for value in inferred(file, _unwrapped(file, snippet)):
        if type(value) is Instance:
            value = file.names.resolver.attribute(value, "__call__")
        if isinstance(value, Function | Class):
            found.append(value.id)
    return found


class Held(NamedTuple):
    """Where other code puts what a snippet holds. The fields are those of a `Call`."""

    place: str
    member: str = ""
    taken: str = ""


def places_in(file: File, snippet: Snippet | None) -> Iterator[Held]:
    """The parameters, attributes and registries from which a snippet's value may come."""
    inner = _unwrapped(file, snippet)
    origins = file.origins.of(inner.term) if inner and inner.path == file.path else ()
    for origin in origins:
        held, taken = origin.held, origin.taken
        if isinstance(held, str) and not origin.within:
            if taken and taken[-1].startswith(".") and taken[-1] != channels.MADE:
                yield Held(held, taken[-1][1:], " ".join(taken[:-1]))
            else:
                yield Held(held, "", " ".join(taken))


def _unwrapped(file: File, snippet: Snippet | None) -> Snippet | None:
    if snippet is None or type(file.opened(snippet).term) is not facts.Call:
        return snippet
    made = file.head(snippet)
    is_wrapper = isinstance(made, Made) and file.is_a(made.callee, *_WRAPPERS)
    return made.argument(0) if isinstance(made, Made) and is_wrapper else snippet
