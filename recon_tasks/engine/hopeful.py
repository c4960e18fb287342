"""Answer a short question while a second core checks that the graph is current. Internal.

The check and the answer cost about the same, and mostly nothing has changed. If something has, the
answer is thrown away, and the question is asked again after a refresh.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar

from recon_tasks.engine.engine import Engine
from recon_tasks.paths import stamp
from recon_tasks.workspace.ahead import ahead, can_fork

T = TypeVar("T")

_Check = Callable[[], dict[str, str] | None]
"""Gives the unread files if the graph is current, and else None."""


class _Hopeful(Engine):
    """Reads the graph as it is, and takes from the check what only a walk of the tree can tell."""

    def __init__(self, engine: Engine, check: _Check) -> None:
        super().__init__(engine.layout, engine.progress, refreshes=False)
        self._check = check

    def unread_files(self) -> dict[str, str]:
        return self._check() or {}


def answer_hopefully(engine: Engine, question: Callable[[Engine], T]) -> T:
    """What `question(engine)` gives. It must write nothing, and need no task after `references`."""
    if engine.refreshes and can_fork() and (before := _store_stamp(engine)):
        with ahead(lambda: engine.unread_files() if engine.is_current() else None) as result:
            check = cache(result)

            def holds() -> bool:
                return check() is not None and _store_stamp(engine) == before

            try:
                answer = question(_Hopeful(engine, check))
            except Exception:  # an outdated store can fail in any way
                if holds():
                    raise
            else:
                if holds():
                    return answer
    return question(engine)


def _store_stamp(engine: Engine) -> int | None:
    with suppress(OSError):
        return stamp(os.lstat(engine.layout.store))
    return None
