"""Modules and attributes that a constant string names. Internal."""

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.linking.extension import Output, Source
from recon_tasks.languages.python.linking.values import External, Module, options

_IMPORTERS = frozenset(("importlib.import_module", "builtins.__import__"))
_ACCESSORS = frozenset(f"builtins.{it}attr" for it in ("get", "set", "has", "del"))
_NAMING = _IMPORTERS | _ACCESSORS


def link_names(source: Source, output: Output) -> None:
    frame = source.frame
    for site, call, callee in source.calls_of(_NAMING):
        if callee in _IMPORTERS and call.arguments:
            _import(source, output, site.definition.kind, call, site.line)
        elif call.arguments[1:] and (name := frame.text(call.arguments[1])):
            for it in options(source.resolver.attribute(frame.value(call.arguments[0]), name)):
                if type(it) is not External and (target := output.target(it)):
                    output.edge(output.id(site.definition.name), "uses", target, site.line)


def _import(source: Source, output: Output, inside: str, call: facts.Call, line: int) -> None:
    """`inside` is the kind of the definition that makes the call."""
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
            tags = ("deferred",) if inside in ("function", "method") else ()
            output.edge(source.path, "imports", target, line, tags=tags)


def _is_own_package(source: Source, term: facts.Term) -> bool:
    name = source.frame.expression(term)
    return name == "__package__" or (name == "__name__" and source.path.endswith("__init__.py"))
