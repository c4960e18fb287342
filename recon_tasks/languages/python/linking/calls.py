"""What a call gives. Internal."""

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python.facts import Call, Import
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.evaluation import Evaluation, Evaluator, Hooks
from recon_tasks.languages.python.linking.generics import Generics, instance_of, upper_bound
from recon_tasks.languages.python.linking.members import Members
from recon_tasks.languages.python.linking.names import Names
from recon_tasks.languages.python.linking.overloads import Overloads
from recon_tasks.languages.python.linking.signatures import Signatures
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
        self._lookups, self._names, self._members = lookups, names, members
        self._generics, self._signatures, self._overloads = generics, signatures, overloads
        self._hooks, self._evaluation = hooks.result, evaluation
        self._makers = hooks.instance

    def result(self, callee: Value, call: Call = _NO_CALL, frame: Evaluator | None = None) -> Value:
        """What calling `callee` gives, with the arguments of `call` as `frame` evaluates them."""
        frame = frame or self._evaluation.frame("")
        if type(callee) is Function or type(callee) is External:
            arguments = frame.arguments(call)
            for hook in self._hooks:
                if (found := hook(callee, arguments)) is not None:
                    return found
            if isinstance(callee, Function):
                return self._of_function(callee, call, frame)
            return self._of_external(callee, call, frame)
        if type(callee) is Class:
            for maker in self._makers:
                if (found := maker(callee)) is not None:
                    return found
            return self._construct(callee, call, frame)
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

    def _construct(self, cls: Class, call: Call, frame: Evaluator) -> Value:
        instance = Instance(bare(cls), cls.arguments)
        if cls.arguments or not (call.arguments or call.keywords):
            return instance
        names = self._generics.parameters(cls)
        initializer = self._members.attribute(instance, "__init__") if names else None
        if type(initializer) is not Function or initializer.name != f"{cls.name}.__init__":
            return instance
        signature = self._signatures.of(initializer)
        known = self._signatures.solved(signature, call, frame, {}) if signature else {}
        return Instance(instance.cls, tuple(map(known.get, names))) if known else instance

    def _of_function(self, function: Function, call: Call, frame: Evaluator) -> Value:
        signature = self._signatures.of(function)
        if signature is None:
            return None
        header = signature.header
        if header.overloads:
            result = self._overloads.result(signature, call, frame)
        elif header.returns is not None:
            result = self._signatures.result(signature, call, frame)
        else:
            key = ("result", function.path, function.name, function.receiver)
            result = self._lookups.cached(key, self._inferred, function)
        is_coroutine = header.is_async and library.shape(result) != "iterator"
        return library.awaitable(result) if is_coroutine else result

    def _inferred(self, function: Function) -> Value:
        returned = self._names.returned(function.path, function.name)
        result = self._evaluation.frame(function.path, function.receiver).value(returned)
        return self._generics.settled(result, function)

    def _of_external(self, callee: External, call: Call, frame: Evaluator) -> Value:
        owner, _, last = callee.name.rpartition(".")
        if callee.receiver is not None:
            if last == "__new__":
                return instance_of(frame.arguments(call)(0))
            if type(callee.receiver) is not Instance:
                return None
            container = self._generics.as_ancestor(callee.receiver, External(owner))
            if container is None or not container.arguments:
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
