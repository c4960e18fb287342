"""Functions that are handed to a thread, an executor or a queue to be called later. Internal."""

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.queues.queuing import queue, queue_argument
from recon_tasks.languages.python.frameworks.reading.callables import inferred
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet
from recon_tasks.languages.python.linking.extension import Site
from recon_tasks.languages.python.linking.values import External, Function, options

_EXECUTORS = [f"concurrent.{kind}Executor()" for kind in ("", "ThreadPool", "ProcessPool")]
_POOLS = ["multiprocessing.Pool()", "multiprocessing.ThreadPool()"]
_POOL_METHODS = "apply apply_async map map_async imap imap_unordered starmap starmap_async"
_BACKGROUND = [f"{package}.BackgroundTasks()" for package in ("fastapi", "starlette")]
_RQ = ["rq.Queue()", "django_rq.get_queue()"]

_TAKERS: dict[str, tuple[int, str]] = {
    "threading.Thread": (1, "target"),
    "threading.Timer": (1, "function"),
    "multiprocessing.Process": (1, "target"),
    "_thread.start_new_thread": (0, ""),
    "asyncio.to_thread": (0, ""),
    "anyio.run_sync": (0, "func"),
    "trio.run_sync": (0, "sync_fn"),
    "starlette.run_in_threadpool": (0, "func"),
    "fastapi.run_in_threadpool": (0, "func"),
    "starlette.BackgroundTask": (0, "func"),
    "django.on_commit": (0, "func"),
    "django_rq.enqueue": (0, "func"),
    **{f"{it}.{method}": (0, "fn") for it in _EXECUTORS for method in ("submit", "map")},
    **{f"{it}.{method}": (0, "func") for it in _POOLS for method in _POOL_METHODS.split()},
    **{f"{it}.add_task": (0, "func") for it in _BACKGROUND},
    **{f"{it}.enqueue": (0, "f") for it in _RQ},
    **{f"{it}.enqueue_call": (0, "func") for it in _RQ},
    **{f"{it}.enqueue_at": (1, "f") for it in _RQ},
    **{f"{it}.enqueue_in": (1, "func") for it in _RQ},
}
"""By what a callee is known as: the position and the keyword of the function that it takes."""

_NAMES = tuple({name.rpartition(".")[2] for name in _TAKERS})
_THREADS = ("threading.Thread", "multiprocessing.Process", "multiprocessing.context.Process")


def link(file: File, found: Findings) -> None:
    part = found.part
    for site in file.sites(*_NAMES):
        for snippet in file.rounds(file.snippet(site.slot)):
            if not isinstance(made := file.head(snippet), Made):
                continue
            known = file.known_as(made.callee) | _inferred_names(file, made)
            for taker in sorted(known & _TAKERS.keys())[:1]:
                argument = made.argument(*_TAKERS[taker])
                queue_argument(file, part, site, argument)
                if made.method.startswith("enqueue") and (target := _named(file, argument)):
                    queue(part, site, target)
    for site, made in file.calls("run_in_executor"):
        if not isinstance(made.callee, Function):  # an event loop's type is rarely known
            queue_argument(file, part, site, made.argument(1, "func"))
    for site in file.method_sites("start"):
        for target in _run_methods(file, site):
            queue(part, site, target)


def _inferred_names(file: File, made: Made) -> set[str]:
    """What a library's method is known as, where only inference has its object's class."""
    found = set()
    for it in inferred(file, file.snippet(made.call.function)) if made.method else ():
        if type(it) is External and it.receiver:
            owner = External(it.name.rpartition(".")[0])
            found.add(f"{file.names.known_as(owner)}().{made.method}")
    return found


def _named(file: File, argument: Snippet | None) -> str | None:
    """RQ also takes a function's dotted path."""
    module, _, name = (file.string(argument) or "").rpartition(".")
    function = file.names.find(file.path, facts.Import(module, name)) if module else None
    return function.id if isinstance(function, Function) else None


def _run_methods(file: File, site: Site) -> list[str]:
    """Starting a thread of the project's own class runs its `run`."""
    call, resolver = file.slots[site.slot], file.names.resolver
    start = file.frame.value(call.function) if type(call) is facts.Call else None
    methods = [
        resolver.attribute(it.receiver, "run")
        for it in options(start)
        if type(it) is External and it.receiver and it.name.removesuffix(".start") in _THREADS
    ]
    return [method.id for method in methods if type(method) is Function]
