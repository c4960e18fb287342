"""A pytest plug-in that records which functions and model fields each test uses.

    PYTHONPATH=RECON/benchmarks pytest -p impact_tracer --trace-to FILE

It runs in the project's own environment, on Python 3.12 or later, and imports nothing of recon.
A test uses a field of a Django model if the project's code or a template reads or writes it, or if
a constructor or a query names it. That the ORM loads and saves every column does not count.
"""

import json
import os
import sys
from collections.abc import Callable, Generator
from functools import cache
from importlib import import_module
from inspect import CO_OPTIMIZED
from pathlib import Path
from types import CodeType
from typing import Any

import pytest

_ROOT = os.getcwd() + os.sep
_MONITORING = vars(sys)["monitoring"]
_used: set[str] = set()
_tests: dict[str, set[str]] = {}


@cache
def _own(filename: str) -> str:
    """The path from the root, or "" for a file that is not the project's."""
    is_own = filename.startswith(_ROOT) and "site-packages" not in filename
    return Path(filename).relative_to(_ROOT).as_posix() if is_own else ""


def _started(code: CodeType, _: int) -> object:
    is_named_function = code.co_flags & CO_OPTIMIZED and "<" not in code.co_qualname
    if not (is_named_function and (path := _own(code.co_filename))):
        return _MONITORING.DISABLE
    _used.add(f"{path}::{code.co_qualname}")
    return None


def _fields_of(model: Any) -> dict[str, str]:
    """The id of each field that the project declares, by each name that it goes by."""
    path = _own(sys.modules[model.__module__].__file__ or "")
    declared = [it for it in model._meta.local_fields if path and not it.auto_created]
    return {
        name: f"{path}::{model.__qualname__}.{it.name}"
        for it in declared
        for name in (it.name, it.attname)
    }


def _watch_model(model: Any, fields: dict[str, str]) -> None:
    def noting(method: Callable[..., object]) -> Callable[..., object]:
        def access(self: object, name: str, *value: object) -> object:
            if name in fields:
                code = sys._getframe(1).f_code
                if _own(code.co_filename) or code.co_name == "_resolve_lookup":
                    _used.add(fields[name])
            return method(self, name, *value)

        return access

    def construct(self: object, *values: object, **named: object) -> None:
        _used.update(fields[name] for name in named if name in fields)
        initialise(self, *values, **named)

    initialise, model.__init__ = model.__init__, construct
    model.__getattribute__ = noting(model.__getattribute__)
    model.__setattr__ = noting(model.__setattr__)


def _watch_django() -> None:
    fields = {it: _fields_of(it) for it in import_module("django.apps").apps.get_models()}
    for model, own in fields.items():
        if own:
            _watch_model(model, own)
    query = import_module("django.db.models.sql.query").Query
    resolve = query.names_to_path

    def names_to_path(self: object, *arguments: object, **options: object) -> object:
        found = resolve(self, *arguments, **options)
        field = found[1]
        if id := fields.get(field.model, {}).get(field.name):
            _used.add(id)
        return found

    query.names_to_path = names_to_path


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--trace-to", required=True, help="the JSON file to write")


def pytest_collection_finish() -> None:
    if "django.apps" in sys.modules:
        _watch_django()
    _MONITORING.use_tool_id(_MONITORING.PROFILER_ID, "impact")
    _MONITORING.register_callback(_MONITORING.PROFILER_ID, _MONITORING.events.PY_START, _started)
    _MONITORING.set_events(_MONITORING.PROFILER_ID, _MONITORING.events.PY_START)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    _used.clear()
    try:
        return (yield)
    finally:
        _tests.setdefault(item.nodeid.partition("[")[0], set()).update(_used)


def pytest_sessionfinish(session: pytest.Session) -> None:
    trace = {test: sorted(used) for test, used in _tests.items()}
    Path(session.config.getoption("trace_to")).write_text(json.dumps(trace), encoding="utf-8")
