"""What servers share whose routes are calls: handlers, middleware and routers. Internal."""

from collections.abc import Iterable

from recon_tasks.languages import node_id
from recon_tasks.languages.kit.routing.mounts import Role, Router
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.paths import is_test_file
from recon_tasks.languages.typescript.linking.targets import target_of
from recon_tasks.languages.typescript.linking.values import Defined, Property, Result, Value
from recon_tasks.languages.typescript.terms import Call, Declared, Items, Term


def handler_of(file: File, term: Term) -> str | None:
    """The id of the function that answers. A callback becomes a node here."""
    evaluator = file.evaluator
    if isinstance(term, Call):  # a wrapper, or else a factory
        wrapped = handler_of(file, term.arguments[0]) if len(term.arguments) == 1 else None
        inner = evaluator.value(term.arguments[0], file.at) if wrapped else None
        is_function = isinstance(inner, Defined) and evaluator.declared.typing(inner).signatures
        return wrapped if is_function else handler_of(file, term.callee)
    if isinstance(term, Declared) and (callback := file.keep(term.key)):
        return callback
    node = target_of(evaluator, evaluator.name(term, file.at)).node
    return node if isinstance(node, str) else None


def guards_of(file: File, terms: Iterable[Term]) -> list[str]:
    names = (term.callee if isinstance(term, Call) else term for term in terms if term)
    nodes = (target_of(file.evaluator, file.evaluator.name(it, file.at)).node for it in names)
    return [node if isinstance(node, str) else node.qualname for node in nodes if node]


def named(family: str, role: Role, path: str, name: str) -> Router:
    return Router(node_id(path, name), family, role, is_test=is_test_file(path))


def is_parameter(file: File, term: Declared) -> bool:
    function = Defined(file.at, term.key.rpartition("~")[0])
    formals = file.evaluator.declared.parameters(function) if function.key else ()
    return any(formal.key == term.key for formal in formals)


def unchained(value: Value, methods: tuple[str, ...]) -> Value:
    """The `x` of `x.use(a).get(b)`: these methods return their receiver."""
    while isinstance(value, Result) and isinstance(value.callee, Property):
        if value.callee.name not in methods:
            break
        value = value.callee.owner
    return value


def flat(terms: Iterable[Term]) -> list[Term]:
    """Arguments, with arrays of them taken apart."""
    return [
        it for term in terms for it in (flat(term.items) if isinstance(term, Items) else [term])
    ]
