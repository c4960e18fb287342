"""One request type for each question: its arguments, their defaults and checks, and its answer.

Internal. The CLI, MCP and `Project` all take these from here. A request imports what its answer
needs only when it is asked, because start-up is most of what a question costs.
"""

from collections.abc import Sequence
from typing import Generic, TypeVar, dataclass_transform

from recon_tasks.engine.engine import Engine
from recon_tasks.errors import UsageError

Answer = TypeVar("Answer")
Names = str | Sequence[str]  # one, or several


@dataclass_transform(kw_only_default=True)
class Request(Generic[Answer]):
    """A subclass declares its arguments as a dataclass does; importing `dataclasses` is slow."""

    def __init__(self, **arguments: object) -> None:
        vars(self).update(arguments)
        self.check()

    @classmethod
    def arguments(cls) -> set[str]:
        return {name for it in cls.__mro__ for name in getattr(it, "__annotations__", ())}

    def check(self) -> None:
        """Refuse bad arguments before the refresh, which may be a whole first build."""
        for name in ("depth", "limit"):
            if (value := getattr(self, name, None) or 0) < 0:
                raise UsageError(f"the {name} must be 0, for no limit, or more; not {value}")

    def is_short(self) -> bool:
        """Whether to answer in vain would cost little, and take only the graph as it is linked."""
        return False

    def answer(self, engine: Engine) -> Answer:
        raise NotImplementedError


def names(value: Names) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)
