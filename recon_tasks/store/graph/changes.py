"""Find where two stores differ without reading their graphs. Internal."""

from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.schema import PASSES, Pass


def differing_files(one: Store, other: Store) -> list[str]:
    """The sorted paths whose nodes or edges are not the same in both."""
    sql = (
        f"SELECT path, part % {PASSES}, digest FROM parts JOIN files ON file = part / {PASSES}"
        f" WHERE part % {PASSES} != {Pass.WORKFLOWS}"
    )
    return sorted({row[0] for row in set(one.db.execute(sql)) ^ set(other.db.execute(sql))})
