"""Work out one small result on a second core, while this process goes on. Internal.

A thread would not do: work that is mostly system calls waits for the interpreter after each one.
"""

import marshal
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

T = TypeVar("T")


@contextmanager
def ahead(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Gives a function that stands for `work`, and whose first result is made from now on.

    `work` must only read, and give plain data. If no child can do it, the function does.
    """
    if not can_fork():
        yield work
        return
    reading, writing = os.pipe()
    child = _start(work, reading, writing)
    try:
        with open(reading, "rb") as pipe:

            def result() -> T:
                try:
                    made: T = marshal.loads(pipe.read())
                except (EOFError, ValueError):  # the child failed, or its result is taken
                    return work()
                return made

            yield result
    finally:
        if child:
            with suppress(ChildProcessError):  # the caller may have children collected for it
                os.waitpid(child, 0)


def can_fork() -> bool:
    """Only where it pays, and where no other thread can hold a lock that the child needs."""
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return False
    try:
        return len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


def _start(work: Callable[[], Any], reading: int, writing: int) -> int | None:
    try:
        child = os.fork()
    except OSError:
        child = None
    if child == 0:
        try:
            os.close(reading)  # so that writing fails, and does not wait, if the parent is gone
            with open(writing, "wb") as pipe:
                pipe.write(marshal.dumps(work()))
        finally:
            os._exit(0)
    os.close(writing)
    return child
