"""The interpreter's settings while a project is open. Internal."""

import gc
import os
import sys
from _thread import allocate_lock
from collections.abc import Iterator
from contextlib import contextmanager, suppress

RECURSION_LIMIT = 20_000

_INSTALLED_IN = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))

_lock = allocate_lock()
_untuned: list[tuple[int, bool]] = []  # one for each open run; the first has the caller's settings


def tune() -> None:
    """Deep recursion for linkers, and no garbage collection: it would cost a third of a build."""
    sys.setrecursionlimit(RECURSION_LIMIT)
    gc.disable()


@contextmanager
def tuned_interpreter() -> Iterator[None]:
    """The tuning holds for all threads, so only the last run to end undoes it."""
    with _lock:
        _untuned.append((sys.getrecursionlimit(), gc.isenabled()))
        tune()
    try:
        yield
    finally:
        with _lock:
            limit, collecting = _untuned.pop()
            sys.setrecursionlimit(limit)
            if collecting:
                gc.enable()


@contextmanager
def imported_last(root: str) -> Iterator[None]:
    """doit and `python -m` put the project first, where its `yaml.py` would be run for PyYAML."""
    with _lock:
        places = [n for n, it in enumerate(sys.path) if os.path.abspath(it) == root]
        moved = [(n, sys.path[n]) for n in places] if root != _INSTALLED_IN else []
        for _, entry in moved:
            sys.path.remove(entry)
            sys.path.append(entry)
    try:
        yield
    finally:
        with _lock, suppress(ValueError):  # unless the caller has replaced the path
            for _, entry in moved:
                sys.path.remove(entry)
            for place, entry in moved:
                sys.path.insert(place, entry)
