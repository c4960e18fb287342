"""The addresses that a term may be, through helper functions and the environment. Internal."""

from recon_tasks.languages.kit.routing.addresses import CONFIGURED, configured, or_default
from recon_tasks.languages.kit.text import MAX_TEXTS, either, joined, only
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.settings import as_setting
from recon_tasks.languages.python.frameworks.reading.strings import (
    formatted,
    percent,
    text,
    texts_of,
)
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.languages.python.linking.values import Function
from recon_tasks.model import UNKNOWN


def addresses(file: File, snippet: Snippet | None) -> list[str]:
    """As `texts`. What the environment supplies is its default, or else a mark."""
    if snippet is None:
        return []
    with file.limits as within_limits:
        values = file.options(as_setting(file, snippet) or snippet) if within_limits else [None]
        found = [it for value in values for it in _of_value(file, value)]
    # In a loop, a choice is usually made by the turn, and only one branch goes with each.
    return either(found, 1 if any(slot >= 0 for slot, _ in snippet.bound) else MAX_TEXTS)


def _of_value(file: File, value: Value) -> list[str]:
    def piece(snippet: Snippet | None) -> str:
        return only(addresses(file, snippet))

    match value:
        case Snippet(term=facts.Binary("%", left, right)):
            return [percent(file, piece, piece(value.at(left)), value.at(right))]
        case Made(method="format") if not isinstance(value.callee, Function):
            return [formatted(piece, piece(value.receiver), value)]
        case Snippet(term=facts.Format(pieces)):
            return joined([addresses(file, value.at(piece)) for piece in pieces])
        case Snippet(term=facts.Binary("+", left, right)):
            return joined([addresses(file, value.at(side)) for side in (left, right)])
        case Snippet(term=facts.Index(base, (key,))):
            if file.is_a(file.value(value.at(base)), "os.environ"):
                return [configured(file.string(value.at(key)) or "")]
        case Made(callee=Function() as helper):
            return addresses(file, _returned(file, value, helper)) or [UNKNOWN]
        case Made(method="rstrip" | "lstrip" | "strip") if file.string(value.argument(0)) == "/":
            return [getattr(it, value.method)("/") for it in addresses(file, value.receiver)]
        case Made() if _reads_environment(file, value):
            name = file.string(value.argument(0, "key")) or ""
            default = text(file, value.argument(1, "default"), "")
            is_known = default and UNKNOWN not in default
            return [or_default(name, default) if is_known else configured(name)]
        case Made() if file.is_a(value.callee, "urllib.urljoin"):
            bases, paths = (addresses(file, value.argument(position)) for position in (0, 1))
            return [_resolved(base, path) for base in bases for path in paths]
    return texts_of(file, value)


def _returned(file: File, call: Made, function: Function) -> Snippet | None:
    """What a helper returns, with its parameters bound to what this call passes."""
    header, term = file.names.header(function), file.names.address(function)
    if header is None or term is None:
        return None
    passed, unknown = file.passed(call), file.snippet(None)
    bound = [(~at, passed.get(it.name, unknown)) for at, it in enumerate(header.parameters)]
    return Snippet(function.path, term, tuple(bound))


def _resolved(base: str, path: str) -> str:
    """What `urljoin` gives, where the base has no path that it would drop."""
    start, _, last = base.rpartition("/")
    is_bare = start.endswith("/") or (base.startswith(CONFIGURED) and not start)
    if "://" in path:
        return path
    if is_bare or (not last and (start.count("/") < 3 or not path.startswith("/"))):
        return f"{base.rstrip('/')}/{path.lstrip('/')}"
    return UNKNOWN + path if path.startswith("/") else UNKNOWN


def _reads_environment(file: File, call: Made) -> bool:
    is_get = call.method == "get" and call.receiver is not None
    return file.is_a(call.callee, "os.getenv") or (
        is_get and file.is_a(file.value(call.receiver), "os.environ")
    )
