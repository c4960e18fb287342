"""What one call sends, followed through the project's wrappers to an HTTP library. Internal."""

import re
from collections.abc import Sequence

from recon_tasks.languages.kit.routing.addresses import ANYTHING, without_query
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript.frameworks import generated_clients
from recon_tasks.languages.typescript.frameworks import http_libraries as libraries
from recon_tasks.languages.typescript.frameworks.generated_clients import is_generated
from recon_tasks.languages.typescript.frameworks.http_libraries import Sent
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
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
from recon_tasks.languages.typescript.linking.values import Defined, context_of

MAX_WRAPPERS = 6

_OPEN = re.compile(rf"{OPEN_PATH}|^[^a-zA-Z]*{OPEN_VALUE}|[a-zA-Z]{OPEN_VALUE}")
_Arguments = Sequence[Argument]


def sent_by(runs: Runs, call: f.Applied, frame: Frame, *, is_read: bool = True) -> list[Sent]:
    """What a call may send. A way that can't be read adds nothing beside one that can."""
    ways = runs.every_way(lambda run: sending(run, call, frame, MAX_WRAPPERS, is_read=is_read))
    if not any(ways):
        return []
    found = list(dict.fromkeys(sent for way in ways for sent in way))
    return [it for it in found if it.address != ANYTHING] or found


def sending(
    run: Run, call: f.Applied, frame: Frame, depth: int, *, is_read: bool = True
) -> list[Sent]:
    callee = run.value(call.callee, frame)
    if callee is None:
        return []
    arguments = deferred(call.arguments, frame) if is_read else None
    return _calling(run, callee, arguments, frame.path, depth)


def _calling(
    run: Run, callee: Outcome, arguments: _Arguments | None, path: str, depth: int
) -> list[Sent]:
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
            found += sending(run, inner, inside, depth - 1)
            inner = inner.callee.owner if type(inner.callee) is f.Read else None
        return found
    if send := libraries.sender(run, callee, path):
        return [generated_clients.with_base(run, it, path) for it in send(run.each(arguments[:3]))]
    return _through_swr(run, arguments, path, depth) if libraries.is_swr(callee) else []


def _through_swr(run: Run, arguments: _Arguments, path: str, depth: int) -> list[Sent]:
    key, fetcher, *_ = *run.each(arguments[:2]), None, None
    key = run.call(key, (), path) if isinstance(key, Closure) else key
    if not (isinstance(key, str) and "/" in key):
        return []
    # Without a fetcher that can be read, the key is taken to be fetched as it stands.
    fetched = _calling(run, fetcher, (key,), path, depth - 1)
    return fetched or [Sent("GET", key)] * (not isinstance(fetcher, Reference))


def _relayed(
    run: Run, callee: Defined, home: Frame | None, arguments: _Arguments | None, depth: int
) -> list[Sent]:
    function = Defined(context_of(callee.at.path), callee.key)
    head = run.evaluator.declared.head(function)
    relays = run.evaluator.declared.relays(function) if head.relays else None
    if relays is None:
        if arguments is not None and head.kind == "signature":
            return _through_interface(function, run.settled(next(iter(arguments), f.NOTHING)))
        return []
    found = []
    receiver = home.this.type if home and home.this else None
    if positions := _left_open(run.evaluator, function, relays, receiver):
        inside = run.enter(relays.slots, arguments, home or run.frame(function.at.path, {}, None))
        for position in positions:
            if not relays.tests or run.holds(relays.tests[position], inside) is not False:
                found += sending(run, relays.calls[position], inside, depth - 1)
    return found


def _through_interface(function: Defined, target: Outcome) -> list[Sent]:
    is_verb = function.key.rpartition("#")[2] in libraries.SENDERS
    if isinstance(target, Hole) or target is None:
        target = OPEN_PATH if target and target.text in (OPEN_PATH, OPEN_VALUE) else ANYTHING
    if isinstance(target, str) and ("/" in target or is_verb):
        return [Sent("", target, interface=topic_of(function))]
    return []


def topic_of(member: Defined) -> str:
    return f"sent by {member.at.path} {member.key}"


def _left_open(
    evaluator: Evaluator, function: Defined, relays: f.Relays, receiver: Defined | None
) -> Sequence[int]:
    """Which of a function's relays are its callers': the open ones, and those a subclass alters."""

    def compute() -> list[int]:
        runs, path = Runs(evaluator, is_generated), function.at.path
        own = Frame(path)
        inherited = Frame(path, this=Object(receiver, is_open=True)) if receiver else None
        found = []
        for position, call in enumerate(relays.calls):
            sent = sent_by(runs, call, own)
            is_left = any(map(is_open, sent)) or _calls_parameter(call)
            if is_left or (inherited and sent_by(runs, call, inherited) != sent):
                found.append(position)
        return found

    if receiver and function.key.startswith(f"{receiver.key}#"):
        receiver = None
    return evaluator.lookups.cached(("ts left open", function, receiver), compute) or ()


def _calls_parameter(call: f.Applied) -> bool:
    """Whether the caller supplies both the client and the address."""
    callee = call.callee.owner if isinstance(call.callee, f.Read) else call.callee
    return isinstance(callee, f.Given) and any(
        isinstance(it, f.Given) and re.search(f.ADDRESS, it.key.rpartition("~")[2], re.IGNORECASE)
        for it in call.arguments[:1]
    )


def is_open(sent: Sent) -> bool:
    is_open_method = OPEN_VALUE in sent.method or OPEN_PATH in sent.method
    return is_open_method or _OPEN.search(without_query(sent.address)) is not None
