"""What the last build did, and the questions' refreshes that led up to it. Internal."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from recon_tasks.store.disk.packing import inflate, shrink, unpack
from recon_tasks.store.graph.database import Store

_MOST_RUNS = 200


class Run(NamedTuple):
    mode: str
    reason: str
    steps: Sequence[Any]


def add_run(store: Store, run: Run, *, whole: bool) -> None:
    """`whole` says that it left nothing undone, so that the next run starts a new list."""
    with store.transaction():
        last = store.db.execute("SELECT run, whole FROM runs ORDER BY run DESC LIMIT 1").fetchone()
        if last:
            store.db.execute(
                "DELETE FROM runs WHERE run <= ?", (last[0] - (0 if last[1] else _MOST_RUNS),)
            )
        store.db.execute("INSERT INTO runs VALUES (NULL,?,?)", (whole, shrink(run)))


def runs(store: Store) -> list[Run]:
    """The oldest first."""
    rows = store.db.execute("SELECT content FROM runs ORDER BY run")
    return [Run(*unpack(inflate(content))) for (content,) in rows]
