"""Worker processes, each on a pipe of its own. Internal.

The standard library's pools share one pipe for results, and wait for ever if a worker is killed
halfway through writing to it. Here that worker's pipe ends, which is an error. Likewise a worker
ends when its parent does.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count, islice
from multiprocessing.connection import wait
from queue import SimpleQueue
from typing import Any

from recon_tasks.errors import ReconError, UsageError

_QUEUED = 4  # calls sent to a worker, so that it has work while the parent is busy
_AHEAD = 16  # calls a worker may be past the oldest unread one; bounds memory

_starting = threading.Lock()


class Pool:
    def __init__(self, size: int, method: str | None) -> None:
        if method is None:
            can_fork = sys.platform == "linux" and threading.active_count() == 1
            method = "fork" if can_fork else "spawn"
        if method not in (methods := multiprocessing.get_all_start_methods()):
            raise UsageError(f"RECON_START_METHOD is {method}; use one of {', '.join(methods)}")
        context: Any = multiprocessing.get_context(method)
        self._processes: list[Any] = []
        self._queued: dict[Any, int] = {}  # each worker's pipe, and its unanswered calls
        self._answers: dict[int, tuple[Any, Exception | None]] = {}
        self._tickets = count()
        with _starting, _caller_hidden(), _interrupts_held(method):
            for _ in range(size):
                ours, theirs = context.Pipe()
                self._queued[ours] = 0
                inherited = list(self._queued) if method == "fork" else []
                process = context.Process(target=_serve, args=(theirs, inherited), daemon=True)
                process.start()
                self._processes.append(process)
                theirs.close()

    def map(self, function: Callable[[Any], Any], arguments: Iterable[Any]) -> Iterator[Any]:
        """The results in order. `function` must be picklable."""
        unsent, size = iter(arguments), len(self._queued)
        unread: list[int] = []
        while True:
            with _deaths_reported():
                self._receive(timeout=0 if not unread or unread[0] in self._answers else None)
                free = size * _QUEUED - sum(self._queued.values())
                room = min(free, size * _AHEAD - len(unread)) if unread else max(free, 1)
                unread += [self._send(function, it) for it in islice(unsent, max(room, 0))]
            if not unread:
                return
            if unread[0] in self._answers:
                result, error = self._answers.pop(unread.pop(0))
                if error:
                    raise error
                yield result

    def _send(self, function: Callable[[Any], Any], argument: Any) -> int:
        ticket, pipe = next(self._tickets), min(self._queued, key=self._queued.__getitem__)
        pipe.send((ticket, function, argument))
        self._queued[pipe] += 1
        return ticket

    def _receive(self, timeout: float | None) -> None:
        ready: list[Any] = wait(list(self._queued), timeout)
        for pipe in ready:
            ticket, result, error = pipe.recv()
            self._answers[ticket] = result, error
            self._queued[pipe] -= 1

    def close(self) -> None:
        """Workers write no files, so they can be stopped at any point."""
        for process in self._processes:
            process.kill()
        for process, pipe in zip(self._processes, self._queued, strict=True):
            process.join()
            pipe.close()


def start_pool(size: int, method: str | None) -> Pool | None:
    """None inside another pool's worker, or where the system allows no more processes."""
    if multiprocessing.current_process().daemon:
        return None
    try:
        return Pool(size, method)
    except OSError:
        return None


@contextmanager
def _deaths_reported() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise ReconError(
            "a worker process was killed, perhaps for lack of memory;"
            " run again, with `-j 1` if it recurs"
        ) from None


@contextmanager
def _caller_hidden() -> Iterator[None]:
    """Keep a spawned worker from running the caller's script, or the working folder's modules."""
    main, was_safe = sys.modules["__main__"], bool(os.environ.get("PYTHONSAFEPATH"))
    sys.modules["__main__"] = type(sys)("__main__")
    if not was_safe:
        os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        if not was_safe:
            os.environ.pop("PYTHONSAFEPATH", None)


@contextmanager
def _interrupts_held(method: str) -> Iterator[None]:
    """Workers inherit the mask, so Ctrl-C can't reach one before it is ready to ignore it."""
    if sys.platform == "win32":
        yield
        return
    if method != "fork":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # starting it later would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Any, inherited: list[Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    for other in inherited:
        other.close()
    answers: SimpleQueue[bytes] = SimpleQueue()

    def send() -> None:  # in a thread, so that a full pipe does not stop the work
        with suppress(OSError):
            while True:
                pipe.send_bytes(answers.get())
        os._exit(0)

    threading.Thread(target=send, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            ticket, function, argument = pipe.recv()
            try:
                answer = pickle.dumps((ticket, function(argument), None))
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                answer = pickle.dumps((ticket, None, error))
            answers.put(answer)
