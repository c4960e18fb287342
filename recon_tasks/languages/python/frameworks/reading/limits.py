"""Bounds on one question. Internal.

Variables that refer to each other would otherwise never end, and sharing can double the work at
each level.
"""

MAX_DEPTH = 60
MAX_STEPS = 20_000


class Limits:
    """Enter it around each step that may recurse. It gives whether the step is within them."""

    def __init__(self) -> None:
        self.depth = self.steps = 0

    def __enter__(self) -> bool:
        self.steps = self.steps + 1 if self.depth else 0
        self.depth += 1
        return self.depth < MAX_DEPTH and self.steps < MAX_STEPS

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.depth -= 1
