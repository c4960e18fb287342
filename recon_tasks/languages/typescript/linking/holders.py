"""What a variable, a field or an object's entry holds while formulas run. Internal."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from recon_tasks.languages.kit.routing.addresses import ANYTHING, CONFIGURED, configured
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript import terms
from recon_tasks.languages.typescript.formulas import NOTHING, Formula
from recon_tasks.languages.typescript.linking import members, values
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.outcomes import (
    OPEN_PATH,
    OPEN_VALUE,
    Closure,
    Foreign,
    Frame,
    Hole,
    Object,
    Outcome,
    Reference,
    Running,
    deferred,
    names_address,
)
from recon_tasks.languages.typescript.linking.targets import environment_variable
from recon_tasks.languages.typescript.linking.text import address_of
from recon_tasks.languages.typescript.linking.values import Defined, External, Global, context_of

_MAX_BASES = 12
_ORIGINS = {"location.origin": "", "document.baseURI": "/", "location.protocol": "http:"}
_ORIGINS |= {"location.host": "localhost", "location.hostname": "localhost"}


def held_by(run: Running, value: values.Value, frame: Frame | None) -> Outcome:
    """What a name holds."""
    if type(value) is values.Module:
        whole = members.whole(run.evaluator, value)
        return held_by(run, whole, None) if type(whole) is Defined else Reference(value)
    if type(value) is not Defined:
        return typed(run.evaluator, value)
    if frame is not None and frame.path == value.at.path and "~" in value.key:
        return _in_variable(run, value, frame)
    return run.shared(value, lambda it: _in_variable(it, value, it.frame(value.at.path, {}, None)))


def _in_variable(run: Running, variable: Defined, home: Frame) -> Outcome:
    declared = run.evaluator.declared
    head = declared.head(variable)
    if head.kind in ("function", "method", "class", "object", "signature"):
        return Reference(variable, home)
    held = declared.formula(home.path, f.FORMULA + variable.key)
    found = run.value(held.formula, home) if held else None
    if found is None and head.alias is not None:
        found = run.value(f.Named(head.alias), home)
    return _with_type(run, found, variable)


def _with_type(run: Running, found: Outcome, definition: Defined) -> Outcome:
    """A value, or what the type of its variable or field says where that is more."""
    if isinstance(found, Hole) and found.type is None:
        return replace(found, type=run.evaluator.content(definition))
    if found is not None and not isinstance(found, Foreign):
        return found
    by_type = typed(run.evaluator, run.evaluator.content(definition))
    if found is None or by_type is None:
        return found or by_type
    if isinstance(by_type, Object) and not _is_made(found):
        return by_type
    token = run.settled(found.arguments[0]) if found.arguments else None
    is_injected = isinstance(token, Reference) and isinstance(token.value, Defined | External)
    return by_type if is_injected else found


def typed(evaluator: Evaluator, value: values.Value) -> Outcome:
    if value is None:
        return None
    if type(value) is values.Instance:
        return Object(Defined(context_of(value.type.at.path), value.type.key))
    if type(value) is External or type(value) is Global:
        if variable := environment_variable(value):
            return Hole(configured(variable))
        return (
            _ORIGINS[value.name]
            if type(value) is Global and value.name in _ORIGINS
            else Reference(value)
        )
    match value:
        case values.Text():
            return address_of(value)
        case Defined() if evaluator.declared.head(value).kind != "variable":
            return Reference(value)
        case values.Property(owner, name):
            inner = typed(evaluator, owner)
            return Foreign(inner, name) if isinstance(inner, Reference) else None
        case values.Absent():
            return NOTHING
    return None


def read(run: Running, owner: Outcome, name: str) -> Outcome:
    """A member. It is NOTHING if the owner is known to have none."""
    if type(owner) is Object:
        if owner.arguments:
            return member(run, owner, owner.type, name)
        return run.shared((owner, name), partial(member, owner=owner, start=owner.type, name=name))
    if type(owner) is Reference:
        if type(owner.value) is External and owner.value.is_instance:
            return Foreign(owner, name)
        return held_by(run, members.member(run.evaluator, owner.value, name), owner.frame)
    if type(owner) is Closure and type(owner.formula) is f.Table:
        return _entry(run, owner.formula.entries, owner.frame, name)
    if type(owner) is Hole:
        return _in_hole(run, owner, name)
    if type(owner) is Foreign:
        return Foreign(owner, name)
    if type(owner) is str:
        return owner if name in ("href", "value") else Foreign(owner, name)
    return NOTHING if type(owner) is f.Constant else None


def _in_hole(run: Running, hole: Hole, name: str) -> Outcome:
    by_type = typed(run.evaluator, hole.type)
    found = read(run, by_type, name) if by_type is not None else None
    if type(found) in (Reference, Foreign, Object) or hole.text.startswith(CONFIGURED):
        return found or hole
    if type(found) in (str, Closure) and not (
        type(by_type) is Object and run.evaluator.declared.head(by_type.type).is_type
    ):
        return found
    is_wide = names_address(name)
    if hole.text in (OPEN_PATH, OPEN_VALUE):
        return Hole(OPEN_PATH if is_wide else OPEN_VALUE)
    return Hole(ANYTHING) if is_wide else None


def _entry(
    run: Running, entries: Sequence[tuple[str, Formula]], frame: Frame, name: str
) -> Outcome:
    """What is written out stands, unless a later spread is known to replace it."""
    unsure: Outcome = NOTHING
    for key, formula in reversed(entries):
        if key == name:
            return run.value(formula, frame)
        if key == terms.SPREAD:
            found = read(run, run.value(formula, frame), name)
            if found is None or type(found) in (Hole, Foreign):
                unsure = found if unsure in (NOTHING, None) else unsure
            elif found != NOTHING:
                return found
    return unsure


def member(run: Running, owner: Object, start: Defined, name: str) -> Outcome:
    """A member of an instance, looked for from the class `start` upwards."""
    declared = run.evaluator.declared
    written = members.inherited(run.evaluator, start, name)
    written = written if isinstance(written, Defined) else None
    kind = declared.head(written).kind if written else ""
    if written and kind == "method":
        frame = run.frame(written.at.path, {}, owner)
        typing = declared.typing(written)
        if typing.signatures:
            return Reference(written, frame)
        getter = declared.formula(frame.path, f.FORMULA + written.key)
        found = run.call(run.value(getter.formula, frame), (), "") if getter else None
        return _with_type(run, found, written)
    found = _field(run, owner, name)
    if written and kind == "signature" and found is None:
        return Reference(written)
    return _with_type(run, found, written) if written else found


def _field(run: Running, owner: Object, name: str) -> Outcome:
    declared = run.evaluator.declared
    lineage: list[Defined] = []
    type_: Defined | None = owner.type
    while type_ is not None and len(lineage) < _MAX_BASES:
        lineage.append(type_)
        if held := declared.formula(type_.at.path, f"{f.FIELD}{type_.key}#{name}"):
            if not isinstance(held.formula, f.Left):
                found = run.value(held.formula, _constructing(run, owner, lineage))
                if held.is_passed_up and isinstance(found, Hole) and len(lineage) == 1:
                    return replace(found, text=OPEN_PATH if owner.is_open else ANYTHING)
                return found
            if held.formula.is_abstract or names_address(name):
                return Hole(OPEN_PATH if owner.is_open else ANYTHING)
            return None
        type_ = base_of(run.evaluator, type_)
    return None


def _constructing(run: Running, owner: Object, lineage: Sequence[Defined]) -> Frame:
    """The frame of the last class's constructor, with what each subclass passes up."""
    arguments = owner.arguments
    for type_ in lineage:
        frame = run.frame(type_.at.path, {}, owner)
        if constructor := run.evaluator.declared.constructor(type_):
            if arguments is not None or not owner.is_open:
                frame = run.enter(constructor.slots, arguments, frame)
            if type_ is not lineage[-1]:
                arguments = deferred(constructor.passed, frame)
    return frame


def base_of(evaluator: Evaluator, type_: Defined) -> Defined | None:
    base = evaluator.declared.typing(type_).superclass
    found = evaluator.aliases(evaluator.name(base.callee, type_.at)) if base else [None]
    return found[-1] if isinstance(found[-1], Defined) else None


def _is_made(found: Outcome) -> bool:
    """Whether a generated function made it, whose declared type says less than its name."""
    return (
        isinstance(found, Foreign)
        and isinstance(found.origin, Reference)
        and isinstance(found.origin.value, Defined)
    )
