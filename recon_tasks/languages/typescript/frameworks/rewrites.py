"""What changes an address after it is sent: Angular's interceptors, and proxies. Internal.

Each leaves a note for its package, which the matching of that package's requests reads.
"""

import re
from collections.abc import Iterator
from functools import partial

from recon_tasks.languages import Links, Lookups
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import ORIGIN, Rewrite, is_own_host
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.frameworks.generated_clients import is_generated
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.outcomes import (
    OPEN_PATH,
    OPEN_VALUE,
    Closure,
    Frame,
    Outcome,
    text_in,
)
from recon_tasks.languages.typescript.linking.paths import is_test_file, parent
from recon_tasks.languages.typescript.linking.running import Run, Runs

CUES = Cues(options=frozenset(("clone",)), rules=frozenset(("target", "destination")))

_REST = re.compile(r":\w+\*$")  # of Next.js's `/api/:path*`


def topics(evaluator: Evaluator, path: str) -> tuple[str, str]:
    """Those of the interceptors and of the proxies that apply to a file's requests."""
    package = next(iter(evaluator.modules.packages.around(parent(path))), "")
    return f"interceptors of {package}", f"proxies of {package}"


def link(file: File, found: Findings) -> None:
    if not file.is_test:
        is_angular = any(it.specifier == "@angular/common/http" for it in file.body.imports)
        found.note(*_notes(file.evaluator, file.path, is_angular=is_angular))


def link_settings(path: str, lookups: Lookups) -> Links:
    """The part of a JSON file that holds a proxy's rules."""
    notes = () if is_test_file(path) else _notes(Evaluator(lookups, {}), path, is_angular=False)
    return Links(notes=list(dict.fromkeys(notes)))


def _notes(evaluator: Evaluator, path: str, *, is_angular: bool) -> Iterator[tuple[str, bytes]]:
    interceptors, proxies = topics(evaluator, path)

    def notes(run: Run, option: f.Option) -> list[tuple[str, bytes]]:
        if option.name == "clone" and is_angular:
            return [it.note(interceptors) for it in _intercepting(run, option, path)]
        if option.name in CUES.rules:
            rule = run.value(option.value, Frame(path))
            return [it.note(proxies) for it in _proxying(run, option.client, rule)]
        return []

    for option in evaluator.declared.options(path):
        for way in Runs(evaluator, is_generated).every_way(partial(notes, option=option)):
            yield from way


def _intercepting(run: Run, option: f.Option, path: str) -> Iterator[Rewrite]:
    """`request.clone({url: base + request.url})`"""
    if isinstance(option.client, f.Given):
        request = Closure(f.Table((("url", OPEN_PATH),)), Frame(path))
        changes = run.value(option.value, Frame(path, {option.client.key: request}))
        yield from _rewrite("", run.read(changes, "url"))


def _proxying(run: Run, key: f.Formula, rule: Outcome) -> Iterator[Rewrite]:
    """A rule of Vite, of webpack's or Angular's dev server, or of Next.js."""
    source, destination = run.read(rule, "source"), run.read(rule, "destination")
    if isinstance(source, str) and isinstance(destination, str):
        if _REST.search(source) and (start := _path_of(destination)) is not None:
            yield from _rewrite(_REST.sub("", source), _REST.sub(OPEN_PATH, start))
        return
    start = _path_of(run.read(rule, "target"))
    if not isinstance(key, str) or start is None:
        return
    old = key.removeprefix("^").removesuffix("*").removesuffix("*").removesuffix(".")
    address: Outcome = old + OPEN_PATH
    replacements = run.read(rule, "pathRewrite")
    if isinstance(replacements, Closure) and isinstance(replacements.formula, f.Table):
        for pattern, _ in replacements.formula.entries:
            if old.startswith(text := pattern.removeprefix("^")):
                new = text_in(run.read(replacements, pattern))
                address = new + old.removeprefix(text) + OPEN_PATH
                break
    else:
        for function in (replacements, run.read(rule, "rewrite")):
            address = address if function == f.NOTHING else run.call(function, (address,), "")
    if isinstance(address, str):
        yield from _rewrite(old, start.rstrip("/") + address)


def _path_of(target: Outcome) -> str | None:
    """What follows the server. None for another host, of which the project has no routes."""
    if not isinstance(target, str):
        return ""
    if origin := ORIGIN.match(target):
        return target[origin.end() :] if is_own_host(origin[1]) or "." not in origin[1] else None
    return target[target.find("/") :] if "/" in target else ""


def _rewrite(old: str, address: Outcome) -> Iterator[Rewrite]:
    if isinstance(address, str) and address.endswith(OPEN_PATH):
        new = address[:-1]
        if new != old and OPEN_PATH not in new and OPEN_VALUE not in new:
            yield Rewrite(old, new)
