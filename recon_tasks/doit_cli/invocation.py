"""What the `doit` command was asked to do. Internal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple


class Invocation(NamedTuple):
    command: str
    options: dict[str, Any]  # doit's own, to which it adds DOIT_CONFIG as it loads `dodo.py`
    arguments: Sequence[str]

    @property
    def selected(self) -> Sequence[str]:
        return self.arguments or self.options.get("default_tasks") or ()

    @property
    def always(self) -> bool:
        """Whether doit was given `-a`."""
        return bool(self.options.get("always"))


_running = [Invocation("", {}, ())]


@contextmanager
def invoked(invocation: Invocation) -> Iterator[None]:
    _running.append(invocation)
    try:
        yield
    finally:
        _running.pop()


def current_invocation() -> Invocation:
    """For a command that only looks, such as `list` or `info`, it is empty."""
    return _running[-1]
