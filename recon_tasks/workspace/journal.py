"""What a run did to each file, and why. Internal."""

from collections import Counter
from typing import Literal, NamedTuple

Action = Literal["parsed", "recalled", "dropped", "relinked", "derived", "written", "removed"]


class Step(NamedTuple):
    """One piece of work."""

    action: Action
    path: str  # of a source; for `written` and `removed`, of a file under `.ste/state/`
    why: str
    file: str | None = None  # for a slice or a workflow, the source that owns it


class Journal:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.tasks: Counter[str] = Counter()
        """How many tasks of each kind ran."""

    def note(self, action: Action, path: str, why: str, source: str = "") -> None:
        self.steps.append(Step(action, path, why, source or None))

    def count(self, action: Action) -> int:
        return len({step.path for step in self.steps if step.action == action})
