"""Run a job over many items, on all cores when there is enough work. Internal.

doit's own parallel runner would wait for ever on a killed worker, and would start workers for a
one-line edit. So doit runs the tasks in order, and they hand their work to this pool.
"""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from recon_tasks.config import Settings
from recon_tasks.errors import ReconError
from recon_tasks.store.database import Store

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

RECURSION_LIMIT = 20_000

_WORTH_STARTING = 0.25  # seconds of work
_WORTH_SENDING = 0.05  # the same once workers run, and the size of a batch
_BATCHES_AHEAD = 16  # for each worker; bounds the memory that unread results take


class Site(NamedTuple):
    """What a job knows of the project."""

    root: str
    settings: Settings


Job = Callable[[Site, Store], Callable[[Item], Result]]
"""A module-level callable that prepares a function, once in each process, for all items."""


class Workers:
    def __init__(self, site: Site, jobs: int | None = None) -> None:
        self.site = site
        self._count = jobs or _cores()
        self._pool: ProcessPoolExecutor | None = None
        self._round = 0

    def map(
        self, job: Job[Item, Result], store: Store, items: Sequence[Item], seconds: Sequence[float]
    ) -> Iterator[Result]:
        """The results in order. `seconds` estimates each item's cost.

        Workers see only what `store` has committed, and it must commit nothing until the end.
        """
        threshold = _WORTH_SENDING if self._pool else _WORTH_STARTING
        if os.environ.get("RECON_START_METHOD"):
            threshold = 0
        if self._count > 1 and len(items) > 1 and sum(seconds) >= threshold:
            return self._spread(job, store.path, _batches(items, seconds))
        return map(job(self.site, store), items) if items else iter(())

    def _spread(
        self, job: Job[Any, Result], store: str, batches: Iterator[Any]
    ) -> Iterator[Result]:
        from collections import deque
        from concurrent.futures import BrokenExecutor

        self._round += 1
        order = self._round, job, self.site, store
        self._pool = pool = self._pool or _start(self._count)
        running: deque[Future[list[Result]]] = deque()
        try:
            for batch in batches:
                with _main_hidden():
                    running.append(pool.submit(_run_batch, order, batch))
                if len(running) > self._count * _BATCHES_AHEAD:
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()
        except BrokenExecutor:
            raise ReconError(
                "a worker process was killed, perhaps for lack of memory;"
                " run again, with `-j 1` if it recurs"
            ) from None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None


@contextmanager
def tuned_interpreter() -> Iterator[None]:
    """Deep recursion for linkers, and no garbage collection: it would cost a third of a build."""
    limit, collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(RECURSION_LIMIT)
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if collecting:
            gc.enable()


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    # Past eight, workers only wait for the one process that writes.
    return min(8, len(affinity(0)) if affinity else os.cpu_count() or 1)


def _batches(items: Sequence[Item], seconds: Sequence[float]) -> Iterator[Sequence[Item]]:
    start, cost = 0, 0.0
    for end, estimate in enumerate(seconds, 1):
        cost += estimate
        if cost >= _WORTH_SENDING or end == len(items):
            yield items[start:end]
            start, cost = end, 0.0


def _start(count: int) -> "ProcessPoolExecutor":
    import multiprocessing
    import threading
    from concurrent.futures import ProcessPoolExecutor

    can_fork = sys.platform == "linux" and threading.active_count() == 1
    method = os.environ.get("RECON_START_METHOD") or ("fork" if can_fork else "spawn")
    return ProcessPoolExecutor(count, multiprocessing.get_context(method), _become_worker)


@contextmanager
def _main_hidden() -> Iterator[None]:
    """Keep a spawned worker from running the caller's script again."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = type(sys)("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _become_worker() -> None:
    import multiprocessing
    import signal
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=follow_parent, daemon=True).start()
    sys.setrecursionlimit(RECURSION_LIMIT)
    gc.disable()


_prepared: dict[int, tuple[Store, Callable[[Any], Any]]] = {}


def _run_batch(order: tuple[int, Job[Any, Any], Site, str], batch: Sequence[Any]) -> list[Any]:
    round, job, site, path = order
    if round not in _prepared:
        while _prepared:
            _prepared.popitem()[1][0].close()
        store = Store(path, "frozen")
        _prepared[round] = store, job(site, store)
    return list(map(_prepared[round][1], batch))
