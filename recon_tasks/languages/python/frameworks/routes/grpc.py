"""gRPC: the subclasses of a generated `Servicer`, and the calls on a generated `Stub`. Internal.

Generated names are read from the imports, so the `_pb2_grpc` module need not be there.
"""

from collections.abc import Iterator

from recon_tasks.languages.kit import rpc
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import (
    Given,
    Instance,
    Made,
    Snippet,
    Value,
)
from recon_tasks.languages.python.linking.values import Class, External, Function, Variable

compose = rpc.compose

_MODULE = "_pb2_grpc"
_WAYS_TO_CALL = ("future", "with_call")


def link(file: File, found: Findings) -> bytes | None:
    if file.path.endswith(f"{_MODULE}.py"):
        return None
    if not file.is_test:
        _serve(file, found)
    return rpc.pending(list(_calls(file, found)))


def _serve(file: File, found: Findings) -> None:
    classes = {
        (Class(file.path, name), stub): None
        for name, definition in file.definitions.items()
        if definition.kind == "class" and definition.signature
        for stub in _servicers(file, Class(file.path, name))
    }
    # A class needs no base, if it is given to `add_CartServicer_to_server`.
    for site in file.method_sites():
        call = file.slots[site.slot]
        if isinstance(call, facts.Call) and len(call.arguments) == 2:
            stub = _generated(file, file.snippet(call.function), "Servicer_to_server", "add_")
            for value in file.options(file.snippet(call.arguments[0])) if stub else ():
                if stub and isinstance(cls := file.class_of(value), Class):
                    classes[cls, stub] = None
    for cls, stub in classes:
        found.note(*(rpc.server_note(stub, name, id) for name, id in _methods(file, cls)))


def _servicers(file: File, cls: Class) -> Iterator[rpc.Stub]:
    for owner in _written(file, cls):
        header = file.names.symbol(owner.path, owner.name).cls
        for base in header.bases if header else ():
            if stub := _generated(file, Snippet(owner.path, base), "Servicer"):
                yield stub


def _written(file: File, cls: Class) -> list[Class]:
    """A class and its ancestors, but for generated ones."""
    ancestors = (it for it in file.names.ancestors(cls) if isinstance(it, Class))
    return [it for it in ancestors if f"{_MODULE}.py" not in it.path]


def _methods(file: File, cls: Class) -> Iterator[tuple[str, str]]:
    """The names and ids of those that may be RPCs, of a class and of its ancestors."""
    names = file.names
    for name in dict.fromkeys(it for owner in _written(file, cls) for it in names.methods(owner)):
        method = names.in_class(cls, name)
        if isinstance(method, Function) and f"{_MODULE}.py" not in method.path:
            yield name, method.id


def _calls(file: File, found: Findings) -> Iterator[rpc.Sent]:
    stubs: dict[facts.Term, list[rpc.Stub]] = {}
    for site in file.method_sites():
        call = file.slots[site.slot]
        if site.is_decorator or not isinstance(call, facts.Call):
            continue
        method = file.opened(file.snippet(call.function)).term
        if isinstance(method, facts.Attribute) and method.name in _WAYS_TO_CALL:
            method = file.opened(file.snippet(method.base)).term
        if isinstance(method, facts.Attribute):
            if method.base not in stubs:
                stubs[method.base] = _stubs(file, file.snippet(method.base))
            source = found.part.id(site.definition.name)
            yield from (rpc.Sent(source, it, method.name, site.line) for it in stubs[method.base])


def _stubs(file: File, snippet: Snippet | None) -> list[rpc.Stub]:
    """The services whose client a snippet may be."""
    with file.limits as within_limits:
        values = file.options(snippet) if within_limits else ()
        return list(dict.fromkeys(stub for value in values for stub in _of_value(file, value)))


def _of_value(file: File, value: Value) -> list[rpc.Stub]:
    written: Snippet | None = None
    match value:
        case Made(callee=Function(path, name) as function):
            header = file.names.header(function)
            if header is None or header.returns is None:
                return _stubs(file, file.names.returned(path, name))
            written = Snippet(path, header.returns)
        case Function(path, name) if (header := file.names.header(value)) and (
            header.binding == "property"
        ):
            return _of_value(file, Made(value, facts.Call(None), Snippet(path, None)))
        case Made():
            written = value.snippet.at(value.call.function)
        case Given(annotation=Snippet() as written):
            if isinstance(maker := file.value(written), Function):  # `self.stub = connect()`
                return _of_value(file, Made(maker, facts.Call(None), written))
        case Given(function, name) if function.path == file.path:
            return [it for passed in _passed(file, function, name) for it in _stubs(file, passed)]
        case Instance(Class() | External() as cls):
            return [stub] if (stub := _named(file.names.qualname(cls), "Stub")) else []
    return [stub] if written and (stub := _generated(file, written, "Stub")) else []


def _passed(file: File, function: Function, name: str) -> Iterator[Snippet | None]:
    """What this file's calls pass for a parameter."""
    for site in file.sites(function.name.rpartition(".")[2]):
        call = file.head(file.snippet(site.slot))
        if isinstance(call, Made) and call.callee == function:
            yield file.passed(call).get(name)


def _generated(file: File, snippet: Snippet, ending: str, start: str = "") -> rpc.Stub | None:
    """The service that a generated name is for, if the snippet is such a name."""
    snippet = file.opened(snippet)
    if isinstance(snippet.term, facts.Quoted):
        snippet = file.opened(snippet.at(snippet.term.value))
    if isinstance(snippet.term, facts.Attribute) and not snippet.term.name.endswith(ending):
        return None
    value = file.value(snippet)
    is_known = isinstance(value, Class | Function | External)
    name = file.names.qualname(value) if is_known else _imported(file, snippet)
    return _named(name, ending, start)


def _named(qualname: str, ending: str, start: str = "") -> rpc.Stub | None:
    module, _, name = qualname.rpartition(".")
    if not (module.endswith(_MODULE) and name.endswith(ending) and name.startswith(start)):
        return None
    return rpc.Stub(name.removesuffix(ending).removeprefix(start), module.removesuffix(_MODULE))


def _imported(file: File, snippet: Snippet) -> str:
    """The dotted name of what is imported from a module that the project lacks."""
    match file.opened(snippet).term:
        case facts.Attribute(base, name):
            return f"{_imported(file, snippet.at(base))}.{name}"
        case facts.Import(module, name):
            return f"{module}.{name}".strip(".")
        case str(name) if not isinstance(file.head(snippet), Variable):
            bound = file.names.imported(snippet.path, name)
            return _imported(file, snippet.at(bound)) if bound else ""
    return ""
