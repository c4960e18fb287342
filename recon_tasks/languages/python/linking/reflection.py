"""Modules and attributes that a constant string names. Internal."""

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Definition
from recon_tasks.languages.python.linking.extension import Output, Source
from recon_tasks.languages.python.linking.values import External, Module, options

_IMPORTERS = (External("importlib.import_module"), External("builtins.__import__"))
_ACCESSORS = tuple(External(f"builtins.{it}attr") for it in ("get", "set", "has", "del"))
_NAMES = frozenset(it.name.rpartition(".")[2] for it in (*_IMPORTERS, *_ACCESSORS))


def link_names(source: Source, output: Output, definition: Definition) -> None:
    frame, numbers = source.frame, iter(definition.sites)
    for kind, line, slot in zip(numbers, numbers, numbers, strict=True):
        if kind != facts.CALL or type(call := frame.slots[slot]) is not facts.Call:
            continue
        callee = frame.refer(call.function)
        if type(callee) is not External or callee.name.rpartition(".")[2] not in _NAMES:
            continue
        if callee in _IMPORTERS and call.arguments:
            _import(source, output, definition, call, line)
        elif callee in _ACCESSORS and call.arguments[1:]:
            name = frame.text(call.arguments[1])
            found = (
                source.resolver.attribute(frame.value(call.arguments[0]), name) if name else None
            )
            for it in options(found):
                if type(it) is not External and (target := output.target(it)):
                    output.edge(output.id(definition.name), "uses", target, line)


def _import(
    source: Source, output: Output, definition: Definition, call: facts.Call, line: int
) -> None:
    package = call.arguments[1] if call.arguments[1:] else dict(call.keywords).get("package")
    for choice in source.written(call.arguments[0]).choices():
        written = choice.text() or ""
        name = written.lstrip(".")
        level = len(written) - len(name)
        if not all(map(str.isidentifier, name.split("."))):
            continue
        if level and not _is_own_package(source, package):
            parent = source.written(package).text()
            if not parent or level > 1:
                continue
            name, level = f"{parent}.{name}", 0
        module = source.resolver.modules.find(source.path, name, level)
        if type(module) is Module and module.foreign:
            module = External(module.foreign)
        if (target := output.target(module)) and target != source.path:
            tags = ("deferred",) if definition.kind in ("function", "method") else ()
            output.edge(source.path, "imports", target, line, tags=tags)


def _is_own_package(source: Source, term: facts.Term) -> bool:
    name = source.frame.expression(term)
    return name == "__package__" or (name == "__name__" and source.path.endswith("__init__.py"))
