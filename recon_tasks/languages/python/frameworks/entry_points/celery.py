"""Celery's tasks, under the names that its queues use, and the signals around them. Internal."""

from recon_tasks.languages.kit import channels
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python.frameworks.queues.tasks import made_by
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.signals.places import send
from recon_tasks.languages.python.linking.values import Function
from recon_tasks.model import EntryPoint, Put

_AFTERWARDS = ("task_success", "task_failure", "task_postrun")


def link(file: File, found: Findings) -> None:
    part = found.part
    for site in file.sites("task", "shared_task"):
        definition = site.definition
        function = Function(file.path, definition.name)
        task = made_by(file, file.snippet(site.slot), function) if site.is_decorator else None
        if task is None or task.library != "celery":
            continue
        part.halves.append(Put(channels.task("celery", task.name), task.id, site.line, task.id))
        send(part, task.id, site.line, "celery.task_prerun", [task.id])
        for signal in _AFTERWARDS:
            send(part, task.id, definition.end_line, f"celery.{signal}", [task.id])
        if not file.is_test:
            lines = definition.line, definition.end_line
            part.entry_points.append(EntryPoint("task", task.name, task.id, *lines))
