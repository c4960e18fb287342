"""The two ways in which a target fails. Internal: import them from `recon_tasks`."""

from collections.abc import Sequence
from typing import ClassVar

from recon_tasks.errors import ReconError
from recon_tasks.model import Node

_SHOWN = 20


class TargetError(ReconError):
    """A target names no single node. Each of `candidates` has an id that does."""

    exit_code = 1
    error: ClassVar[str]

    def __init__(self, message: str, target: str, candidates: Sequence[Node] = ()) -> None:
        super().__init__(message, target, candidates)
        self.message, self.target, self.candidates = message, target, tuple(candidates)

    def __str__(self) -> str:
        return self._text(self.message, "--json lists them all")

    def without_shell(self) -> str:
        message = self.message.replace("`recon search`", "the tool `search`")
        return self._text(message, "the tool `search` takes a `path` to narrow them")

    def _text(self, message: str, advice: str) -> str:
        lines = [message]
        for node in self.candidates[:_SHOWN]:
            place = f" at {node.file}:{node.line or 1}" if node.file else ""
            lines.append(f"  {node.id}  {node.kind}{place}")
        if len(self.candidates) > _SHOWN:
            lines.append(f"  and {len(self.candidates) - _SHOWN:,} more; {advice}")
        return "\n".join(lines)

    def answer(self) -> dict[str, object]:
        """What `--json` prints in place of an answer."""
        keys = Node._fields[: Node._fields.index("parent")]
        return {
            "error": self.error,
            "message": self.message,
            "target": self.target,
            "candidates": [{key: getattr(node, key) for key in keys} for node in self.candidates],
        }


class TargetNotFound(TargetError):
    """Nothing has this name. The candidates have names near it."""

    error = "not_found"


class AmbiguousTarget(TargetError):
    """Several nodes have this name: the candidates, product code first."""

    error = "ambiguous"


def product_first(node: Node) -> tuple[bool, str]:
    """The order of candidates."""
    return "test" in node.tags, node.id
