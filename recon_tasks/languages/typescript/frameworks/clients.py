"""The HTTP requests that a file makes, directly or through any number of wrappers. Internal.

A request belongs to the innermost function that settles its method and address. Where a function
leaves them *open*, to its parameters or to a subclass, the request belongs to its callers.

A call of an interface's method sends what the interface's implementations send. Neither file
names the other, so the implementation leaves a note, and the matching of requests reads it.
"""

import re
from collections.abc import Iterator, Sequence

from recon_tasks.languages import UNKNOWN, Request
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import ANYTHING, Rewrite, without_query
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript import terms
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.facts import Local, Symbol
from recon_tasks.languages.typescript.frameworks import generated_clients, rewrites
from recon_tasks.languages.typescript.frameworks import http_libraries as libraries
from recon_tasks.languages.typescript.frameworks.generated_clients import is_generated, is_plumbing
from recon_tasks.languages.typescript.linking import members
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.outcomes import (
    OPEN_PATH,
    OPEN_VALUE,
    Argument,
    Closure,
    Frame,
    Hole,
    Object,
    Outcome,
    Reference,
    deferred,
)
from recon_tasks.languages.typescript.linking.running import Run, Runs
from recon_tasks.languages.typescript.linking.values import Defined, Module, context_of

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

MAX_WRAPPERS = 6

_OPEN = re.compile(rf"{OPEN_PATH}|^[^a-zA-Z]*{OPEN_VALUE}|[a-zA-Z]{OPEN_VALUE}")
_Sent = libraries.Sent
_Arguments = Sequence[Argument]


def link(file: File, found: Findings) -> None:
    reader, topics = _Reader(file), None
    for source, line, call, is_relayed, is_read in _calls(file):
        for sent in reader.sent(call, is_read=is_read):
            function = Defined(file.at, file.body.symbols[source].key)
            if (is_relayed and _is_open(sent)) or is_plumbing(file.evaluator, function):
                continue
            address = without_query(sent.address).replace(OPEN_PATH, ANYTHING)
            method = UNKNOWN if _is_computed(sent.method) else sent.method
            interceptors, proxies = topics = topics or rewrites.topics(file.evaluator, file.path)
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
        self._by_callee: dict[f.Formula, dict[tuple[Argument, ...], list[_Sent]]] = {}

    def sent(self, call: f.Applied, *, is_read: bool) -> list[_Sent]:
        runs, frame = self._runs, self._frame
        earlier = self._by_callee.get(call.callee) if is_read else None
        if earlier is None:  # the arguments of most calls are never read
            if found := _sent(runs, call, frame, is_read=is_read):
                self._by_callee.setdefault(call.callee, {})
            return found
        arguments = tuple([runs.known(it, frame) for it in call.arguments])
        if arguments not in earlier:
            earlier[arguments] = _sent(runs, call, frame)
        return earlier[arguments]


def _calls(file: File) -> Iterator[tuple[int, int, f.Applied, bool, bool]]:
    """Each call's source, line and formula, whether it is relayed and whether it has arguments."""
    evaluator, body, names = file.evaluator, file.body, file.names
    for send in body.sends:
        yield send.source, send.line, send.call, send.is_relayed, True
    kept = {(send.line, send.name) for send in body.sends}
    relaying = {
        index
        for index in {site.term for site in body.sites if site.kind == "calls"}
        if type(callee := names.values[index]) in (Defined, Module)
        and type(names.entries[index]) is not Local
        and type(last := evaluator.aliases(callee)[-1]) is Defined
        and evaluator.declared.relays(last)
    }
    for site in body.sites if relaying else ():
        if site.term in relaying and site.kind == "calls" and (site.line, site.name) not in kept:
            call = f.Applied(_formula_of(names.term(site.term)), ())
            yield site.source, site.line, call, False, False


def _formula_of(term: terms.Term) -> f.Formula:
    if isinstance(term, terms.Member):
        return f.Read(_formula_of(term.owner), term.name)
    return f.This(term.key) if isinstance(term, terms.Self) else f.Named(term)


def _sent(runs: Runs, call: f.Applied, frame: Frame, *, is_read: bool = True) -> list[_Sent]:
    """What a call may send. A way that can't be read adds nothing beside one that can."""
    ways = runs.every_way(lambda run: _sending(run, call, frame, MAX_WRAPPERS, is_read=is_read))
    if not any(ways):
        return []
    found = list(dict.fromkeys(sent for way in ways for sent in way))
    return [it for it in found if it.address != ANYTHING] or found


def _sending(
    run: Run, call: f.Applied, frame: Frame, depth: int, *, is_read: bool = True
) -> list[_Sent]:
    callee = run.value(call.callee, frame)
    if callee is None:
        return []
    arguments = deferred(call.arguments, frame) if is_read else None
    return _calling(run, callee, arguments, frame.path, depth)


def _calling(
    run: Run, callee: Outcome, arguments: _Arguments | None, path: str, depth: int
) -> list[_Sent]:
    """`arguments` is None where they were not kept."""
    if not depth:
        return []
    if type(callee) is Reference and type(callee.value) is Defined:
        if not is_generated(run.evaluator, callee.value):
            return _relayed(run, callee.value, callee.frame, arguments, depth)
        send = generated_clients.sender(run, callee, path)
        return send(run.each(arguments[:2])) if send and arguments is not None else []
    if arguments is None:
        return []
    if type(callee) is Closure and type(callee.formula) is f.Routine:
        inside = run.enter(callee.formula.slots, arguments, callee.frame)
        found, inner = [], callee.formula.result
        while type(inner) is f.Applied:  # `fetch(url).then(…)`
            found += _sending(run, inner, inside, depth - 1)
            inner = inner.callee.owner if type(inner.callee) is f.Read else None
        return found
    if send := libraries.sender(run, callee, path):
        return [generated_clients.with_base(run, it, path) for it in send(run.each(arguments[:3]))]
    return _through_swr(run, arguments, path, depth) if libraries.is_swr(callee) else []


def _through_swr(run: Run, arguments: _Arguments, path: str, depth: int) -> list[_Sent]:
    key, fetcher, *_ = *run.each(arguments[:2]), None, None
    key = run.call(key, (), path) if isinstance(key, Closure) else key
    if not (isinstance(key, str) and "/" in key):
        return []
    # Without a fetcher that can be read, the key is taken to be fetched as it stands.
    fetched = _calling(run, fetcher, (key,), path, depth - 1)
    return fetched or [_Sent("GET", key)] * (not isinstance(fetcher, Reference))


def _relayed(
    run: Run, callee: Defined, home: Frame | None, arguments: _Arguments | None, depth: int
) -> list[_Sent]:
    function = Defined(context_of(callee.at.path), callee.key)
    relays = run.evaluator.declared.relays(function)
    if relays is None:
        if arguments is not None and run.evaluator.declared.head(function).kind == "signature":
            return _through_interface(function, run.settled(next(iter(arguments), f.NOTHING)))
        return []
    found = []
    receiver = home.this.type if home and home.this else None
    if positions := _left_open(run.evaluator, function, receiver):
        inside = run.enter(relays.slots, arguments, home or run.frame(function.at.path, {}, None))
        for position in positions:
            if not relays.tests or run.holds(relays.tests[position], inside) is not False:
                found += _sending(run, relays.calls[position], inside, depth - 1)
    return found


def _through_interface(function: Defined, target: Outcome) -> list[_Sent]:
    is_verb = function.key.rpartition("#")[2] in libraries.SENDERS
    if isinstance(target, Hole) or target is None:
        is_open = target is not None and target.text in (OPEN_PATH, OPEN_VALUE)
        target = OPEN_PATH if is_open else ANYTHING
    if isinstance(target, str) and ("/" in target or is_verb):
        return [_Sent("", target, interface=_topic(function))]
    return []


def _topic(member: Defined) -> str:
    return f"sent by {member.at.path} {member.key}"


def _left_open(evaluator: Evaluator, function: Defined, receiver: Defined | None) -> Sequence[int]:
    """Which of a function's relays are its callers': the open ones, and those a subclass alters."""

    def compute() -> list[int]:
        relays = evaluator.declared.relays(function)
        runs, own = Runs(evaluator, is_generated), Frame(function.at.path)
        found = []
        for position, call in enumerate(relays.calls if relays else ()):
            sent = _sent(runs, call, own)
            if any(map(_is_open, sent)) or _calls_parameter(call):
                found.append(position)
            elif receiver and not function.key.startswith(f"{receiver.key}#"):
                inherited = Frame(own.path, this=Object(receiver, is_open=True))
                found += [position] * (_sent(runs, call, inherited) != sent)
        return found

    return evaluator.lookups.cached(("ts left open", function, receiver), compute) or ()


def _calls_parameter(call: f.Applied) -> bool:
    """Whether the caller supplies both the client and the address."""
    callee = call.callee.owner if isinstance(call.callee, f.Read) else call.callee
    return isinstance(callee, f.Given) and any(
        isinstance(it, f.Given) and re.search(f.ADDRESS, it.key.rpartition("~")[2], re.IGNORECASE)
        for it in call.arguments[:1]
    )


def _is_computed(method: str) -> bool:
    return bool(method) and not method.isalpha()


def _is_open(sent: _Sent) -> bool:
    is_open_method = OPEN_VALUE in sent.method or OPEN_PATH in sent.method
    return is_open_method or _OPEN.search(without_query(sent.address)) is not None


def _implementing(file: File, symbol: Symbol) -> Iterator[tuple[str, bytes]]:
    """A note for each interface of which this method sends to the address that it is given."""
    evaluator, function = file.evaluator, Defined(file.at, symbol.key)
    relays = evaluator.declared.relays(function)
    if relays is None or not (declaring := _interfaces(file, symbol)):
        return

    def compute(run: Run) -> list[_Sent]:
        unknown: list[Outcome] = [None] * len(relays.slots)
        inside = run.enter(relays.slots, [Hole(OPEN_PATH), *unknown], Frame(file.path))
        return [it for call in relays.calls for it in _sending(run, call, inside, MAX_WRAPPERS)]

    for way in Runs(evaluator, is_generated).every_way(compute):
        for sent in way:
            start, found, rest = without_query(sent.address).partition(OPEN_PATH)
            if found and not rest and sent.method.isalpha():
                rewrite = Rewrite("", start.replace(OPEN_VALUE, ANYTHING), sent.method)
                yield from (rewrite.note(_topic(member)) for member in declaring)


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
