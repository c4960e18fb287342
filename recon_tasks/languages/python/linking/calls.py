"""What a call gives. Internal."""

from msgspec import Struct

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python.facts import Call, Import
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.evaluation import Evaluation, Evaluator, Hooks
from recon_tasks.languages.python.linking.generics import (
    Generics,
    has_variables,
    instance_of,
    upper_bound,
)
from recon_tasks.languages.python.linking.members import Members
from recon_tasks.languages.python.linking.names import Names
from recon_tasks.languages.python.linking.overloads import Overloads
from recon_tasks.languages.python.linking.signatures import Signature, Signatures
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Super,
    TypeVariable,
    Union,
    Value,
    bare,
    union,
)

_NO_CALL = Call(None)
_READ_ARGUMENTS = frozenset((
    "super", "cast", "NewType", "TypeVar", "getattr", "importlib.import_module", "staticmethod",
    "classmethod", "property",
))  # fmt: skip
"""The standard functions that have a rule of their own in `Calls._of_external`."""


class _Outcome(Struct, gc=False):
    """What can be said of all calls of one callee."""

    value: Value = None
    is_open: bool = False  # the arguments may decide otherwise
    is_hooked: bool = False  # a hook asks for them


_OPEN, _HOOKED, _UNKNOWN = _Outcome(is_open=True), _Outcome(None, True, True), _Outcome()


class Calls:
    def __init__(
        self,
        lookups: Lookups,
        names: Names,
        members: Members,
        generics: Generics,
        signatures: Signatures,
        overloads: Overloads,
        hooks: Hooks,
        evaluation: Evaluation,
    ) -> None:
        self._names, self._members = names, members
        self._generics, self._signatures, self._overloads = generics, signatures, overloads
        self._hooks, self._evaluation = hooks.result, evaluation
        self._makers = hooks.instance
        self._outcome = lookups.memo(self._read_outcome, lambda callee: _UNKNOWN)

    def result(self, callee: Value, call: Call = _NO_CALL, frame: Evaluator | None = None) -> Value:
        """What calling `callee` gives, with the arguments of `call` as `frame` evaluates them."""
        if type(callee) is Function or type(callee) is External or type(callee) is Class:
            outcome = self._outcome(callee)
            if not outcome.is_open:
                return outcome.value
            frame = frame or self._evaluation.frame("")
            if isinstance(callee, Class):
                return self._construct(callee, call, frame)
            for hook in self._hooks if outcome.is_hooked else ():
                if (found := hook(callee, frame.arguments(call))) is not None:
                    return found
            if isinstance(callee, Function):
                signature = self._signatures.of(callee)
                return self._of_signature(signature, call, frame) if signature else None
            return self._of_external(callee, call, frame)
        if type(callee) is Union:
            return union(self.result(option, call, frame) for option in callee.options)
        if type(callee) is TypeVariable:
            return instance_of(callee) if callee.is_class else None
        if type(callee) is Instance:
            if library.shape(callee) == "callable":
                return library.argument(callee, -1)
            method = self._members.attribute(callee, "__call__")
            return self.result(method, call, frame) if type(method) is Function else None
        return None

    def _read_outcome(self, callee: Function | External | Class) -> _Outcome:
        """Most callees give the same whatever they are passed."""
        if isinstance(callee, Class):
            for maker in self._makers:
                if (found := maker(callee)) is not None:
                    return _Outcome(found)
            is_open = not callee.arguments and bool(self._generics.parameters(callee))
            return _Outcome(Instance(bare(callee), callee.arguments), is_open)
        asked: list[int] = []
        for hook in self._hooks:
            found = hook(callee, asked.append)
            if asked or found is not None:
                return _HOOKED if asked else _Outcome(found)
        if isinstance(callee, External):
            return self._of_plain_external(callee)
        signature = self._signatures.of(callee)
        if signature is None:
            return _UNKNOWN
        header, frame = signature.header, self._evaluation.frame(signature.path)
        if header.overloads or has_variables(frame.described(header.returns)):
            return _OPEN
        return _Outcome(self._of_signature(signature, _NO_CALL, frame))

    def _of_plain_external(self, callee: External) -> _Outcome:
        """`_of_external`, as far as the callee alone decides."""
        form, receiver = library.short(callee.name), callee.receiver
        if callee.name.endswith("__new__"):
            return _OPEN
        if receiver is not None:
            return _OPEN if self._container(callee) else _UNKNOWN
        if callee.arguments:
            return _Outcome(instance_of(callee))
        if form in _READ_ARGUMENTS or library.passes_types(form):
            return _OPEN
        return _Outcome(Instance(callee)) if library.is_class(callee.name) else _UNKNOWN

    def _container(self, method: External) -> Instance | None:
        """The object of a library's method, if it has type arguments there."""
        if type(method.receiver) is not Instance:
            return None
        owner = External(method.name.rpartition(".")[0])
        container = self._generics.as_ancestor(method.receiver, owner)
        return container if container and container.arguments else None

    def _construct(self, cls: Class, call: Call, frame: Evaluator) -> Value:
        """An instance of a generic class, with the type arguments that its call settles."""
        instance = Instance(cls)
        if not (call.arguments or call.keywords):
            return instance
        initializer = self._members.attribute(instance, "__init__")
        if type(initializer) is not Function or initializer.name != f"{cls.name}.__init__":
            return instance
        signature, names = self._signatures.of(initializer), self._generics.parameters(cls)
        known = self._signatures.solved(signature, call, frame, {}) if signature else {}
        return Instance(cls, tuple(map(known.get, names))) if known else instance

    def _of_signature(self, signature: Signature, call: Call, frame: Evaluator) -> Value:
        header = signature.header
        if header.overloads:
            result = self._overloads.result(signature, call, frame)
        elif header.returns is not None:
            result = self._signatures.result(signature, call, frame)
        else:
            result = self._inferred(signature.function)
        is_coroutine = header.is_async and library.shape(result) != "iterator"
        return library.awaitable(result) if is_coroutine else result

    def _inferred(self, function: Function) -> Value:
        if (returned := self._names.returned(function.path, function.name)) is None:
            return None
        result = self._evaluation.frame(function.path, function.receiver).value(returned)
        return self._generics.settled(result, function)

    def _of_external(self, callee: External, call: Call, frame: Evaluator) -> Value:
        last = callee.name.rpartition(".")[2]
        if callee.receiver is not None:
            if last == "__new__":
                return instance_of(frame.arguments(call)(0))
            if (container := self._container(callee)) is None:
                return None
            return library.method_result(
                container, last, list(map(frame.value, call.arguments[:2]))
            )
        if callee.arguments:
            return instance_of(callee)
        form, given = library.short(callee.name), call.arguments
        if form == "super" and len(given) == 2:
            after, receiver = frame.value(given[0]), upper_bound(frame.value(given[1]))
            cls = receiver.cls if isinstance(receiver, Instance) else receiver
            if (
                type(after) is Class
                and type(cls) is Class
                and isinstance(receiver, Instance | Class)
            ):
                return Super(after, receiver)
            return None
        if last == "__new__":
            return instance_of(frame.arguments(call)(0))
        if form == "cast" and len(given) == 2:
            return instance_of(frame.type_form(given[0])) or frame.value(given[1])
        if form == "NewType" and len(given) == 2:
            return frame.type_form(given[1])
        if form == "TypeVar" and given:
            bounds = [*given[1:], *(value for name, value in call.keywords if name == "bound")]
            bound = instance_of(union(map(frame.type_form, bounds)))
            return TypeVariable(frame.text(given[0]) or "", bound)
        if form == "getattr" and len(given) > 1:
            name = frame.text(given[1])
            found = self._members.attribute(frame.value(given[0]), name) if name else None
            return self._evaluation.read(found)
        if form == "importlib.import_module" and given:
            name = frame.text(given[0]) or ""
            is_absolute = all(map(str.isidentifier, name.split(".")))
            return self._names.imported(frame.path, Import(name)) if is_absolute else None
        if form in ("staticmethod", "classmethod", "property") and given:
            return Instance(callee, (frame.value(given[0]),))
        if not library.passes_types(form):
            return Instance(callee) if library.is_class(callee.name) else None
        return library.function_result(form, list(map(frame.value, given)), self._evaluation.each)
