"""Choose the few names with the highest counts, in a way that one more seldom changes. Internal."""

from bisect import bisect_right
from collections.abc import Mapping

_ROUND = tuple(n * 10**power for power in range(7) for n in (1, 2, 3, 5, 7))


def leaders(counts: Mapping[str, int], most: int, *, least: int = 1) -> tuple[str, ...]:
    """At most `most` names that count `least` or more, sorted by name.

    They are all that reach some round count. If that leaves half of the places empty, the first by
    name of those at the next round count fill them.
    """
    ranked = sorted((-bisect_right(_ROUND, n), name) for name, n in counts.items() if n >= least)
    chosen = ranked[:most]
    if len(ranked) > most:
        above = [entry for entry in chosen if entry[0] < ranked[most][0]]
        chosen = above if 2 * len(above) > most else chosen
    return tuple(sorted(name for _, name in chosen))
