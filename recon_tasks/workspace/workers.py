"""Run a job over many items, on all cores when there is enough work. Internal.

doit's own parallel runner would wait for ever on a killed worker, and would start workers for a
one-line edit. So doit runs the tasks in order, and they hand their work to this pool.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from recon_tasks.config import Settings
from recon_tasks.store.graph.database import Store
from recon_tasks.workspace.interpreter import tune

if TYPE_CHECKING:
    from recon_tasks.workspace.pool import Pool

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 60  # Windows can wait on no more pipes
_WORTH_STARTING = 0.25  # seconds of work
_WORTH_SENDING = 0.05  # the same once workers run, and the size of a batch


class JobContext(NamedTuple):
    """What a job knows of the project."""

    root: str
    settings: Settings
    artifacts: str  # their folder


Job = Callable[[JobContext, Store], Callable[[Item], Result]]
"""A module-level callable that prepares a function, once in each process, for all items."""


class Workers:
    def __init__(self, context: JobContext, jobs: int | None = None) -> None:
        self.context = context
        self._count = min(jobs or _cores(), _MOST_WORKERS)
        self._pool: Pool | None = None
        self._round = 0

    def map(
        self,
        job: Job[Item, Result],
        store: Store,
        items: Sequence[Item],
        seconds: Sequence[float],
        here: Callable[[Item], Result] | None = None,
    ) -> Iterator[Result]:
        """The results in order. `seconds` estimates each item's cost.

        Workers see only what `store` has committed, and it must commit nothing until the end.
        Without workers, `here` is used for what `job` would prepare, and keeps the caller's caches.
        """
        method = os.environ.get("RECON_START_METHOD") or None  # naming one forces workers
        threshold = 0 if method else _WORTH_SENDING if self._pool else _WORTH_STARTING
        if self._count > 1 and len(items) > 1 and sum(seconds) >= threshold:
            from recon_tasks.workspace.pool import start_pool

            self._pool = self._pool or start_pool(self._count, method)
            if self._pool:
                self._round += 1
                run = partial(_run_batch, self._round, job, self.context, store.path)
                return chain.from_iterable(self._pool.map(run, _batches(items, seconds)))
        return map(here or job(self.context, store), items) if items else iter(())

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None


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


_prepared: dict[int, tuple[Store, Callable[[Any], Any]]] = {}


def _run_batch(
    round: int, job: Job[Any, Any], context: JobContext, path: str, batch: Sequence[Any]
) -> list[Any]:
    if round not in _prepared:
        tune()
        while _prepared:
            _prepared.popitem()[1][0].close()
        store = Store(path, "frozen")
        _prepared[round] = store, job(context, store)
    return list(map(_prepared[round][1], batch))
