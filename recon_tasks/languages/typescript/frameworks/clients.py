"""The HTTP requests that a file makes, directly or through any number of wrappers. Internal.

A request belongs to the innermost function that settles its method and address. Where a function
leaves them *open*, to its parameters or to a subclass, the request belongs to its callers.

A call of an interface's method sends what the interface's implementations send. Neither file
names the other, so the implementation leaves a note, and the matching of requests reads it.
"""

from collections.abc import Iterator

from recon_tasks.languages import UNKNOWN, Request
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import ANYTHING, Rewrite, without_query
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript import terms
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.facts import Symbol
from recon_tasks.languages.typescript.frameworks import http_libraries as libraries
from recon_tasks.languages.typescript.frameworks import rewrites
from recon_tasks.languages.typescript.frameworks.generated_clients import is_generated, is_plumbing
from recon_tasks.languages.typescript.frameworks.http_libraries import Sent
from recon_tasks.languages.typescript.frameworks.wrappers import (
    MAX_WRAPPERS,
    is_open,
    sending,
    sent_by,
    topic_of,
)
from recon_tasks.languages.typescript.linking import members
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.outcomes import (
    OPEN_PATH,
    OPEN_VALUE,
    Argument,
    Frame,
    Hole,
    Outcome,
)
from recon_tasks.languages.typescript.linking.running import Run, Runs
from recon_tasks.languages.typescript.linking.values import Defined, Module, Value

_INERT = (
    "expect", "describe", "it", "test", "vi", "jest", "console", "document", "localStorage",
    "sessionStorage", "JSON", "Math", "Date", "Array", "String", "Number", "Buffer", "Promise",
)  # fmt: skip

CUES = Cues(
    senders=frozenset(libraries.SENDERS),
    inert=frozenset(_INERT),
    options=frozenset(libraries.OPTIONS),
    builders=frozenset(libraries.BUILDERS),
)


def link(file: File, found: Findings) -> None:
    reader, topics = _Reader(file), None
    for source, line, call, is_relayed, is_read in _calls(file):
        for sent in reader.sent(call, is_read=is_read):
            function = Defined(file.at, file.body.symbols[source].key)
            if (is_relayed and is_open(sent)) or is_plumbing(file.evaluator, function):
                continue
            address = without_query(sent.address).replace(OPEN_PATH, ANYTHING)
            method = UNKNOWN if _is_computed(sent.method) else sent.method
            topics = topics or rewrites.topics(file.evaluator, file.path)
            interceptors, proxies = topics
            through = [*filter(None, [sent.interface]), *[interceptors] * sent.is_angular, proxies]
            path = address.replace(OPEN_VALUE, UNKNOWN)
            found.part.requests.append(
                Request(file.id_at(source), method, path, line, tuple(through))
            )
    for index in dict.fromkeys(it.source for it in file.body.sends if it.is_relayed):
        found.note(*_implementing(file, file.body.symbols[index]))


class _Reader:
    """Reads the calls of one file. Tests repeat a request, often through equal variables."""

    def __init__(self, file: File) -> None:
        self._runs, self._frame = Runs(file.evaluator, is_generated), Frame(file.path)
        self._by_callee: dict[f.Formula, dict[tuple[Argument, ...], list[Sent]]] = {}

    def sent(self, call: f.Applied, *, is_read: bool) -> list[Sent]:
        runs, frame = self._runs, self._frame
        earlier = self._by_callee.get(call.callee) if is_read else None
        if earlier is None:  # the arguments of most calls are never read
            if found := sent_by(runs, call, frame, is_read=is_read):
                self._by_callee.setdefault(call.callee, {})
            return found
        arguments = tuple([runs.known(it, frame) for it in call.arguments])
        if arguments not in earlier:
            earlier[arguments] = sent_by(runs, call, frame)
        return earlier[arguments]


def _calls(file: File) -> Iterator[tuple[int, int, f.Applied, bool, bool]]:
    """Each call's source, line and formula, whether it is relayed and whether it has arguments."""
    evaluator, body, names = file.evaluator, file.body, file.names
    for send in body.sends:
        yield send.source, send.line, send.call, send.is_relayed, True
    kept = {(send.line, send.name) for send in body.sends}
    relaying = {
        index
        for index, head in names.heads.items()
        if (_leads_to_relays(evaluator, names.values[index]) if head.alias else head.relays)
    }
    relaying.update(
        index
        for index, value in enumerate(names.values)
        if type(value) is Module and _leads_to_relays(evaluator, value)
    )
    for site in body.sites if relaying else ():
        if site.term in relaying and site.kind == "calls" and (site.line, site.name) not in kept:
            call = f.Applied(_formula_of(names.term(site.term)), ())
            yield site.source, site.line, call, False, False


def _leads_to_relays(evaluator: Evaluator, name: Value) -> bool:
    last = evaluator.aliases(name)[-1]
    return type(last) is Defined and evaluator.declared.head(last).relays


def _formula_of(term: terms.Term) -> f.Formula:
    if isinstance(term, terms.Member):
        return f.Read(_formula_of(term.owner), term.name)
    return f.This(term.key) if isinstance(term, terms.Self) else f.Named(term)


def _is_computed(method: str) -> bool:
    return bool(method) and not method.isalpha()


def _implementing(file: File, symbol: Symbol) -> Iterator[tuple[str, bytes]]:
    """A note for each interface of which this method sends to the address that it is given."""
    evaluator, function = file.evaluator, Defined(file.at, symbol.key)
    relays = evaluator.declared.relays(function)
    if relays is None or not (declaring := _interfaces(file, symbol)):
        return

    def compute(run: Run) -> list[Sent]:
        unknown: list[Outcome] = [None] * len(relays.slots)
        inside = run.enter(relays.slots, [Hole(OPEN_PATH), *unknown], Frame(file.path))
        return [it for call in relays.calls for it in sending(run, call, inside, MAX_WRAPPERS)]

    for way in Runs(evaluator, is_generated).every_way(compute):
        for sent in way:
            start, found, rest = without_query(sent.address).partition(OPEN_PATH)
            if found and not rest and sent.method.isalpha():
                rewrite = Rewrite("", start.replace(OPEN_VALUE, ANYTHING), sent.method)
                yield from (rewrite.note(topic_of(member)) for member in declaring)


def _interfaces(file: File, symbol: Symbol) -> list[Defined]:
    """The bodiless members that a method implements, by its class's or its object's type."""
    evaluator = file.evaluator
    owner = symbol.key.removesuffix(symbol.short_name)[:-1]
    typing = evaluator.declared.typing(Defined(file.at, owner.removesuffix("~return")))
    types = [typing.annotation, *typing.implements, *typing.extends]
    if owner.endswith("~return"):
        types = [signature.returns for signature in typing.signatures]
    found = [
        members.in_base(evaluator, it, symbol.short_name) for it in evaluator.values(types, file.at)
    ]
    head = evaluator.declared.head
    return [it for it in found if isinstance(it, Defined) and head(it).kind == "signature"]
