"""A pytest plug-in that records which of a package's functions call which. Needs Python 3.11.

    TRACE_PACKAGE=src/click TRACE_FILE=calls.json pytest -p python_tracer

It writes one row for each place and callee: the caller's file and name, the callee's file and
name, and the line, column, last line and last column of the expression that was running.
"""

import inspect
import json
import os
import sys
import threading
from itertools import islice
from pathlib import Path

PACKAGE = str(Path(os.environ["TRACE_PACKAGE"]).resolve()) + os.sep
ROOT = Path.cwd()
# These start when something iterates or awaits, so the frame below them is not their caller.
RESUMED = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR

calls = {}


def trace(frame, event, argument):
    callee = frame.f_code
    if callee.co_filename.startswith(PACKAGE) and (caller := frame.f_back):
        # Code objects compare equal across files, and are slow to hash.
        calls[id(caller.f_code), caller.f_lasti, id(callee)] = caller.f_code, callee


def name_of(code):
    """The name as in recon's ids. A lambda or comprehension is part of what holds it."""
    return ".".join(it for it in code.co_qualname.split(".") if not it.startswith("<"))


def is_own_function(code):
    is_function = code.co_flags & inspect.CO_OPTIMIZED
    return code.co_filename.startswith(PACKAGE) and is_function and name_of(code)


def rows():
    for (_, offset, _), (caller, callee) in calls.items():
        is_named = not callee.co_name.startswith("<") and not callee.co_flags & RESUMED
        if is_named and is_own_function(caller) and is_own_function(callee):
            line, end_line, column, end = next(islice(caller.co_positions(), offset // 2, None))
            ends = [
                (Path(code.co_filename).relative_to(ROOT).as_posix(), name_of(code))
                for code in (caller, callee)
            ]
            yield *ends[0], *ends[1], line or 0, column or 0, end_line or 0, end or 0


def pytest_runtest_logstart():
    # Again for each test, as one that overflows the stack turns tracing off.
    sys.settrace(trace)
    threading.settrace(trace)


def pytest_sessionfinish():
    sys.settrace(None)
    Path(os.environ["TRACE_FILE"]).write_text(json.dumps(sorted(set(rows()))), encoding="utf-8")
