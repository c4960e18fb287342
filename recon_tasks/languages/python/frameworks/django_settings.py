"""The dotted paths in Django's settings, and those passed to `import_string`. Internal."""

import re
from collections.abc import Iterator

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.fields.schema import Schema
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Value
from recon_tasks.languages.python.linking.values import Class, Function, Module, Variable

_PATH = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)*")
_MARKS = ("INSTALLED_APPS", "ROOT_URLCONF")
_OF_MODULES = ("_APPS", "URLCONF", "_ENGINE", "_IMPORTS", "_MODULE", "_MODULES", "DATABASES")
"""The ends of the settings that name modules. Elsewhere a module's name may be a logger's."""

_GROWING = ("append", "extend", "insert", "update", "setdefault")
_OVERRIDING = ("override_settings", "modify_settings")


def link(file: File, found: Findings) -> None:
    def use(source: str, line: int, setting: str, term: facts.Term) -> None:
        for written in _strings(file, term):
            if target := _target(file, setting, written):
                found.part.edge(found.part.id(source), "uses", target, line)

    is_marked = any(mark in file.definitions for mark in _MARKS)
    constants = [it.value for it in file.terms(facts.Literal) if type(it.value) is str]
    if not is_marked and not any(_PATH.fullmatch(it) for it in constants if "." in it):
        return
    if "settings" in file.path or is_marked:
        for name, definition in file.definitions.items():
            if definition.kind == "variable" and name.rpartition(".")[2].isupper():
                use(name, definition.line, name, facts.Either(definition.returned))
        for site, call in file.calls(*_GROWING):
            if name := _setting_of(file, call.call.function):
                use(name, site.line, name, facts.Display("list", call.call.arguments))
    for site in file.sites("import_string", *_OVERRIDING):
        made = file.made(file.snippet(site.slot))
        if made and file.is_a(made.callee, "django.import_string"):
            use(site.definition.name, site.line, "", facts.Display("list", made.call.arguments))
        elif made and file.is_a(made.callee, *[f"django.{it}" for it in _OVERRIDING]):
            for name, value in made.call.keywords:
                use(site.definition.name, site.line, name, value)


def _setting_of(file: File, method: facts.Term) -> str:
    """The setting in `NAME["key"].append`. What `NAME.append` adds is part of its value."""
    term, is_nested = file.frame.expression(method), False
    while isinstance(term, facts.Attribute | facts.Index):
        is_nested = is_nested or isinstance(term, facts.Index) or term.name == "update"
        term = file.frame.expression(term.base)
    name = term.name if is_nested and isinstance(term, facts.Var) else ""
    return name if name.isupper() and name in file.definitions else ""


def _strings(file: File, start: facts.Term) -> Iterator[str]:
    """The strings written in a value, other than the keys of dicts."""
    waiting, seen = [start], set()
    while waiting:
        slot = waiting.pop()
        if type(slot) is int:
            if slot in seen:
                continue
            seen.add(slot)
        match file.frame.expression(slot):
            case facts.Literal("str", str(written)):
                yield written
            case facts.Display(_, items) | facts.Either(items):
                waiting += items
            case facts.Binary("+" | "|", left, right):
                waiting += left, right
            case facts.Var(_, value) | facts.Derived(_, value):
                waiting.append(value)
            case facts.Call(_, arguments, keywords):  # the default in `env("NAME", "a.b")`
                waiting += [*arguments[1:], *[it for name, it in keywords if name == "default"]]


def _target(file: File, setting: str, written: str) -> str | None:
    names = file.names
    if not _PATH.fullmatch(written):
        return None
    if setting.endswith(_OF_MODULES) and ("." in written or setting != "DATABASES"):
        module = names.module(file.path, written)
        if isinstance(module, Module):
            return module.path or None
    module_name, _, name = written.rpartition(".")
    if not module_name:
        return None
    value: Value = None
    if setting.endswith("_MODEL"):
        value = Schema(names).model_named(written, Class(file.path, ""))
    if value is None and isinstance(module := names.module(file.path, module_name), Module):
        value = names.in_module(module, name)
    return names.id_of(value) if isinstance(value, Class | Function | Variable) else None
