"""Calls take turns, report their progress and can be cancelled. Internal."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from anyio import from_thread
from mcp.server.mcpserver import Context

_PAUSE = 0.25  # seconds between two reports of one stage
_STAGES = {
    "extract": "parsing files",
    "references": "linking files",
    "lock": "waiting for another build",
}


class Calls:
    """The SDK runs each call in a thread, and a refresh changes the whole interpreter."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._call: Context[Any, Any] | None = None
        self._reports, self._stage, self._due = 0, "", 0.0

    @contextmanager
    def turn_of(self, call: Context[Any, Any]) -> Iterator[None]:
        with self._lock:
            from_thread.check_cancelled()
            self._call, self._reports, self._stage = call, 0, ""
            try:
                yield
            finally:
                self._call = None

    def progress(self, stage: str, done: int, total: int) -> None:
        """A cancelled build ends here as it does on Ctrl-C, and the next call goes on with it."""
        if self._call is None or not stage:
            return
        from_thread.check_cancelled()
        if stage != self._stage or time.monotonic() >= self._due:
            self._stage, self._due = stage, time.monotonic() + _PAUSE
            self._reports += 1  # the protocol wants a number that grows, and stages start anew
            message = _STAGES.get(stage, stage) + f": {done:,} of {total:,}" * bool(total)
            from_thread.run(self._call.report_progress, self._reports, None, message)
