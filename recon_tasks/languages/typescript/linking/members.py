"""Finds a member: of a module, a class, an instance or an object. Internal."""

from collections.abc import Sequence

from recon_tasks.languages.typescript.facts import EXPORT, IS_ES, WHOLE
from recon_tasks.languages.typescript.linking import library, values
from recon_tasks.languages.typescript.linking.barrels import barrel_at
from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.values import (
    ABSENT,
    Context,
    Defined,
    Value,
    context_of,
)
from recon_tasks.languages.typescript.terms import SPREAD, Term
from recon_tasks.languages.typescript.views import COMPONENT_FILES

_MAX_NAMES = 4  # in the dotted name of an external or a global
_OF_THE_PROJECT = frozenset((Defined, values.Instance, values.Module, values.Shape, values.Both))
_OPAQUE = frozenset((values.Builtin, values.Row, values.Text, values.Result, values.Property))


def member(evaluator: Evaluation, owner: Value, name: str) -> Value:
    """The member `name` of `owner`: ABSENT if it is known to have none, None if that is unknown."""
    if owner is None:
        return None
    if type(owner) in _OF_THE_PROJECT:
        return evaluator.lookups.cached(("ts member", owner, name), _member, evaluator, owner, name)
    if type(owner) is values.External:
        return _of_external(owner, name)
    if type(owner) in _OPAQUE:
        is_record = type(owner) is values.Builtin and owner.name == "Record"
        return library.item(owner) if is_record else values.Property(owner, name)
    match owner:
        case values.Global() if (dotted := owner.name).count(".") < _MAX_NAMES:
            return values.Global(name if dotted in library.GLOBAL_OBJECTS else f"{dotted}.{name}")
        case values.Function():
            return values.Property(owner, name) if name in ("call", "apply", "bind") else ABSENT
        case values.Either(options):
            return values.either(member(evaluator, option, name) for option in options)
    return ABSENT if owner is ABSENT else None


def _of_external(owner: values.External, name: str) -> Value:
    if name == "default" and not owner.names:
        return owner
    if len(owner.names) >= _MAX_NAMES:
        return None
    if owner.is_instance:
        return values.Property(owner, name)
    return values.External(owner.package, owner.specifier, owner.stdlib, (*owner.names, name))


def _member(evaluator: Evaluation, owner: values.Known, name: str) -> Value:
    if type(owner) is values.Module:
        found = _exported(evaluator, owner.path, name)
        if found is ABSENT and (everything := whole(evaluator, owner)):
            return member(evaluator, everything, name)
        return None if found is ABSENT else found
    if type(owner) is values.Instance:
        found = inherited(evaluator, owner.type, name)
        if type(found) is Defined:  # in there, `this` is the receiver
            this = found.key.removesuffix(name)
            return Defined(found.at.binding([(this, owner)]), found.key)
        return found
    if type(owner) is values.Shape:
        return _entry(evaluator, owner.entries, owner.at, name)
    if type(owner) is values.Both:
        return _first([member(evaluator, piece, name) for piece in owner.types])
    assert isinstance(owner, Defined)
    return _static(evaluator, owner, name)


def _static(evaluator: Evaluation, owner: Defined, name: str) -> Value:
    head, typing = evaluator.declared.head(owner), evaluator.declared.typing(owner)
    own = Defined(owner.at, f"{owner.key}.{name}")
    has_own = bool(evaluator.declared.head(own).kind)
    if has_own and typing.annotation is None:
        return own
    if head.alias is not None:
        return member(evaluator, evaluator.name(head.alias, owner.at), name)
    content = evaluator.content(owner)
    if content != owner:
        found = member(evaluator, content, name)
        return own if has_own and not isinstance(found, Defined) else found
    if has_own:
        return own
    if head.kind == "object":
        return _entry(evaluator, [(SPREAD, term) for term in typing.spreads], owner.at, name)
    if name == "prototype":
        return values.Instance(owner)
    if base := typing.superclass:
        found = member(evaluator, evaluator.name(base.callee, owner.at), name)
        return found if isinstance(found, Defined) else None
    return None


def _entry(
    evaluator: Evaluation, entries: Sequence[tuple[str, Term]], at: Context, name: str
) -> Value:
    for key, term in reversed(entries):
        if key == name:
            return evaluator.name(term, at)
        if key == SPREAD:
            found = member(evaluator, evaluator.name(term, at), name)
            if found is not ABSENT:
                return found
    return ABSENT


def inherited(evaluator: Evaluation, type_: Defined, name: str) -> Value:
    """The member that instances of `type_` have, their own or from a base."""
    own = Defined(type_.at, f"{type_.key}#{name}")
    if evaluator.declared.head(own).kind:
        return own
    key = ("ts inherited", type_, name)
    return evaluator.lookups.cached(key, _from_bases, evaluator, type_, name)


def _from_bases(evaluator: Evaluation, type_: Defined, name: str) -> Value:
    bases = evaluator.values(evaluator.declared.typing(type_).extends, type_.at)
    found = _first([in_base(evaluator, base, name) for base in bases])
    # An alias of a type that can't be followed has no known members, which is not to have none.
    return None if found is ABSENT and evaluator.declared.head(type_).kind != "class" else found


def in_base(evaluator: Evaluation, base: Value, name: str) -> Value:
    """A member of one base. What is inherited from outside the project stays unknown."""
    if type(base) is values.Instance:
        return inherited(evaluator, base.type, name)
    is_known = isinstance(base, values.Both | values.Shape | values.Either | values.Builtin)
    return member(evaluator, base, name) if is_known else None


def _first(candidates: list[Value]) -> Value:
    """Of the members that several supertypes have, the first. They must all be compatible."""
    found = next((it for it in candidates if it is not None and it is not ABSENT), None)
    return found or (None if None in candidates else ABSENT)


def whole(evaluator: Evaluation, module: values.Module) -> Value:
    """What `module.exports` was set to, if anything."""
    declared = evaluator.declared.export(module.path, WHOLE)
    if declared is None:
        return None
    key = ("ts whole", module.path)
    return evaluator.lookups.cached(key, evaluator.name, declared.term, context_of(module.path))


def imported(evaluator: Evaluation, module: Value, name: str) -> Value:
    """What `import { name }` gives. The default of a CommonJS module is the module."""
    if name == "default" and type(module) is values.Module:
        if module.path.endswith(COMPONENT_FILES):  # the file is the component
            return module
        if not evaluator.lookups.declared(module.path, EXPORT + name):
            return None if evaluator.lookups.declared(module.path, IS_ES) else module
    return member(evaluator, module, name)


def _exported(evaluator: Evaluation, path: str, name: str) -> Value:
    """An export, through any number of `export *`. A name that two of them give is neither's."""
    if own := evaluator.declared.export(path, name):
        return evaluator.name(own.term, context_of(path))
    barrel = barrel_at(path, evaluator.lookups) if name != "default" else None
    if barrel is None:
        return ABSENT
    if files := barrel.giving(evaluator.lookups, name):
        found = {_exported(evaluator, file, name) for file in files}
        return found.pop() if len(found) == 1 else None
    if len(barrel.outside) == 1:
        return member(evaluator, next(iter(barrel.outside)), name)
    return ABSENT
