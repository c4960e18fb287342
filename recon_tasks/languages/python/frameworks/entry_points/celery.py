"""Celery's tasks, under the names that its queues use. Internal."""

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import text
from recon_tasks.languages.python.frameworks.reading.values import Made
from recon_tasks.model import EntryPoint

_DECORATORS = ("celery.shared_task", "celery.task", "celery.Celery().task")


def link(file: File, found: Findings) -> None:
    for site in file.sites("task", "shared_task"):
        definition, decorator = site.definition, file.value(file.snippet(site.slot))
        call = decorator if isinstance(decorator, Made) else None
        is_task = site.is_decorator and file.is_a(call.callee if call else decorator, *_DECORATORS)
        if is_task and not file.is_test:
            name = f"{file.names.module_name(file.path)}.{definition.name.rpartition('.')[2]}"
            name = text(file, call.keyword("name"), name) if call else name
            lines = definition.line, definition.end_line
            found.part.entry_points.append(
                EntryPoint("task", name, file.defined(definition).id, *lines)
            )
