"""Functions that a decorator makes tasks: Celery's, Dramatiq's, RQ's and Django's own. Internal."""

from typing import NamedTuple

from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.reading.strings import spelling, text
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet
from recon_tasks.languages.python.linking.values import Function

_LIBRARIES = {
    "celery.shared_task": "celery",
    "celery.task": "celery",
    "celery.Celery().task": "celery",
    "dramatiq.actor": "dramatiq",
    "rq.job": "rq",
    "django_rq.job": "rq",
    "django.task": "django",
    "django_tasks.task": "django",
}
WRAPPED = "wrapped"
"""Stands for the library behind a decorator like `@app.task`, where `app` can't be read."""


class Task(NamedTuple):
    id: str
    library: str
    name: str  # by which its queue knows it


def task_of(names: ResolvedNames, function: Function) -> Task | None:
    key = ("task", function.path, function.name)
    return names.lookups.cached(key, _read, names, Function(function.path, function.name))


def _read(names: ResolvedNames, function: Function) -> Task | None:
    header, reader = names.header(function), Reader(names)
    decorators = header.decorators if header else ()
    found = (made_by(reader, Snippet(function.path, it), function) for it in decorators)
    return next(filter(None, found), None)


def made_by(reader: Reader, decorator: Snippet, function: Function) -> Task | None:
    """The task that a decorator, with or without options, makes of a function."""
    value = reader.value(decorator)
    call = value if isinstance(value, Made) else None
    known = reader.known_as(call.callee if call else value) & _LIBRARIES.keys()
    is_named_so = spelling(reader, decorator).endswith(("task", "job"))
    if not (known or is_named_so):
        return None
    name = f"{reader.names.module_name(function.path)}.{function.name.rpartition('.')[2]}"
    name = text(reader, call.keyword("name"), name) if call else name
    return Task(function.id, _LIBRARIES[min(known)] if known else WRAPPED, name)
