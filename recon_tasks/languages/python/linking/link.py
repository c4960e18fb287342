"""One file's nodes, edges and entry points. Internal."""

from collections.abc import Sequence
from functools import partial

from msgspec.msgpack import Decoder, decode

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python.facts import Body, Definition, Project
from recon_tasks.languages.python.linking.extension import Extension, Output, Source
from recon_tasks.languages.python.linking.halves import Halves
from recon_tasks.languages.python.linking.implicit import Implicit
from recon_tasks.languages.python.linking.origins import Origins
from recon_tasks.languages.python.linking.passing import Passing
from recon_tasks.languages.python.linking.reflection import link_names
from recon_tasks.languages.python.linking.resolver import Resolver
from recon_tasks.languages.python.linking.sites import Sites
from recon_tasks.languages.python.linking.storing import Storing
from recon_tasks.languages.python.linking.values import Class, options
from recon_tasks.model import EntryPoint, Links

_body = Decoder(Body).decode


def link(path: str, content: bytes, lookups: Lookups, extensions: Sequence[Extension]) -> Links:
    output = _output(path, lookups, extensions)
    if path.endswith((".toml", ".cfg", ".ini")):
        _add_project(decode(content, type=Project), output)
        return output.links()
    body = _body(content)
    source = Source(output.resolver, path, body)
    _define(source, output)
    sites = Sites(source, output)
    lines: dict[str, list[list[Class]]] = {}  # by the name of a class
    for definition in body.definitions:
        if definition.kind == "method":
            _add_overrides(definition, lines, output)
        elif definition.kind == "variable":
            sites.wrapped(definition)
        if definition.sites:
            sites.link(definition)
    link_names(source, output)
    origins = Origins(source)
    halves = Halves(output, origins)
    passing = Passing(source, output, origins, halves)
    storing = Storing(source, output, origins, halves)
    implicit = Implicit(source, output, origins, halves)
    for definition in () if path.endswith(".pyi") else body.definitions:
        if definition.sites or definition.operations or definition.kind == "class":
            halves.enter(output.id(definition.name))
            passing.link(definition)
            storing.link(definition)
            if definition.decorators:
                passing.decorate(definition)
            implicit.link(definition)
    for line, end_line in body.main_blocks:
        output.entry_points.append(EntryPoint("main", source.module, path, line, end_line))
    file = path.rpartition("/")[2]
    if not body.main_blocks and (file == "__main__.py" or "." not in file):
        name = source.module.removesuffix(".__main__")
        output.entry_points.append(EntryPoint("main", name, path, 1, body.definitions[0].end_line))
    for extension in extensions:
        if extension.link:
            extension.link(source, output)
    passing.finish()
    return output.links()


def locate(path: str, name: str, lookups: Lookups, extensions: Sequence[Extension]) -> str | None:
    output = _output(path, lookups, extensions)
    try:
        found = options(output.resolver.follow(output.resolver.modules.at(path), name))
    except RecursionError:  # queries run without the deep stack of a build
        return None
    return next(filter(None, map(output.target, found)), None)


def _output(path: str, lookups: Lookups, extensions: Sequence[Extension]) -> Output:
    resolver = lookups.cached("python", _resolver, lookups, extensions)
    assert resolver is not None
    return Output(resolver, path)


def _resolver(lookups: Lookups, extensions: Sequence[Extension]) -> Resolver:
    resolver = Resolver(lookups)
    hooks = resolver.hooks
    hooks.argument += [partial(it.argument, resolver) for it in extensions if it.argument]
    hooks.attribute += [partial(it.attribute, resolver) for it in extensions if it.attribute]
    hooks.content += [partial(it.content, resolver) for it in extensions if it.content]
    hooks.instance += [partial(it.instance, resolver) for it in extensions if it.instance]
    hooks.result += [partial(it.result, resolver) for it in extensions if it.result]
    hooks.lacks += [it.lacks for it in extensions if it.lacks]
    return resolver


def _define(source: Source, output: Output) -> None:
    module, start = source.module, output.id(".")[:-1]
    for it in source.definitions:
        if it.name:
            owner, _, name = it.name.rpartition(".")
            qualname, parent = f"{module}.{it.name}", start + owner if owner else source.path
        else:
            name, qualname, parent = module.rpartition(".")[2], module, None
        output.define(
            it.name, it.kind, name, qualname, it.line, it.end_line, parent,
            it.signature, it.docstring, it.tags, it.decorators, it.raises,
        )  # fmt: skip


def _add_overrides(method: Definition, lines: dict[str, list[list[Class]]], output: Output) -> None:
    owner, _, name = method.name.rpartition(".")
    if name.startswith("__") and not name.endswith("__"):
        return  # mangled, so each class has its own
    classes = output.resolver.classes
    if owner not in lines:
        lines[owner] = classes.lines(Class(output.path, owner))
    for target in classes.overridden(lines[owner], name):
        if target != (id := output.id(method.name)):
            output.edge(id, "overrides", target, method.line)


def _add_project(project: Project, output: Output) -> None:
    if project.name or project.description:
        output.notes.append(("project", [project.name, project.description]))
    for script in project.scripts:
        output.script(script)
