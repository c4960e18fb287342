"""Bounds on one question. Internal.

Variables that refer to each other would otherwise never end, and sharing can double the work at
each level.
"""

MAX_DEPTH = 60
MAX_STEPS = 20_000


class Limits:
    """Enter it around each step that may recurse. It gives whether the step is within them."""

    def __init__(self) -> None:
        self._depth = self._steps = 0

    def __enter__(self) -> bool:
        self._steps = self._steps + 1 if self._depth else 0
        self._depth += 1
        return self._depth < MAX_DEPTH and self._steps < MAX_STEPS

    def __exit__(self, *error: object) -> None:
        self._depth -= 1
