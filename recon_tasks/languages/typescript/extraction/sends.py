"""Keeps the calls that may send a request, and declares what their addresses may rest on. Internal.

The tests here only decide what is worth keeping. What a call is, linking decides.
"""

import re
from collections.abc import Iterator

from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript.extraction import scopes
from recon_tasks.languages.typescript.extraction.formulas import Formulas
from recon_tasks.languages.typescript.extraction.literals import entries_of, items_of
from recon_tasks.languages.typescript.extraction.names import Names
from recon_tasks.languages.typescript.extraction.outline import LazyCall, Outline
from recon_tasks.languages.typescript.extraction.scopes import Definition, Lazy
from recon_tasks.languages.typescript.extraction.syntax import FUNCTIONS, field
from recon_tasks.languages.typescript.facts import packed

_NAMED = re.compile(f"{f.ADDRESS}|method").search
_ONE_WORD = re.compile(r"""["'`][\w-]+["'`]""").fullmatch
_SLASHED = re.compile(r"""["'`][^ ]*/""").search
_FIRST_NAME = re.compile(r"[\w$]+").match
_NO_ADDRESS = FUNCTIONS | {"regex", "number", "true", "false"}
_OF_THE_RUNTIME = frozenset((  # methods that are often given a word or a path
    "startsWith", "endsWith", "includes", "indexOf", "split", "addEventListener", "getAttribute",
    "removeEventListener", "querySelector", "querySelectorAll", "setAttribute",
))  # fmt: skip
_GLANCE = 200  # bytes of an argument
_MAX_RELAYS = 8
_MAX_VALUES = 8
_MAX_LEVELS = 10


def collect(outline: Outline, names: Names) -> tuple[list[f.Send], dict[str, object]]:
    """The calls, and the declarations."""
    declarations: dict[str, object] = {}
    formulas, source = Formulas(outline, names), outline.source
    sends: list[f.Send] = []
    relays: dict[Definition, list[tuple[f.Applied, LazyCall]]] = {}
    options = [*_assigned_options(outline, formulas), *_rules(outline, formulas)]
    passed: dict[Definition | None, tuple[f.Formula, ...]] = {}
    setters = {name.rpartition(".")[2] for name in outline.cues.options}
    for call in (*outline.calls, *filter(_is_inherited, outline.own_calls)):
        owner = call.scope.owner
        if call.name == "super" and call.callee.type == "super":
            passed[owner] = formulas.call(call.callee, call.arguments, call.scope).arguments
        elif call.name in setters and (option := _called_option(call, outline, formulas)):
            options.append(option)
        elif call.name in outline.cues.senders or _is_wanted(call, outline):
            applied = formulas.call(call.callee, call.arguments, call.scope)
            if call.name in outline.cues.builders:
                applied = _built(applied, call, formulas)
            if applied.callee is None:
                continue
            function = owner
            while function.provisional and function.parent:
                function = function.parent
            is_relayed = formulas.is_relative and bool(function.functions) and not function.has_jsx
            is_relayed = is_relayed and len(relays.setdefault(function, [])) < _MAX_RELAYS
            if is_relayed:
                relays[function].append((applied, call))
            line = source.line(field(call.callee, "property") or call.callee)
            sends.append(f.Send(owner.index, applied, call.name, line, is_relayed))
    for function, calls in relays.items():
        function.relays = True
        slots = formulas.slots(function.functions[-1])
        tests = [formulas.condition(it.callee, it.scope) for _, it in calls if len(calls) > 1]
        relayed = tuple(applied for applied, _ in calls)
        declarations[f.RELAYS + function.key] = f.Relays(slots, relayed, tuple(tests))
    if options:
        declarations[f.OPTIONS] = options
    _declare_values(outline, formulas, declarations)
    _declare_fields(outline, formulas, passed, declarations)
    return sends, {key: packed(value) for key, value in declarations.items()}


def _is_inherited(call: LazyCall) -> bool:
    """Whether it calls a method of the object itself, in a class that shares its methods."""
    this = call.scope.this
    if this is None or not (this.definition.extends or "abstract" in this.definition.tags):
        return False
    receiver = field(call.callee, "object")
    return receiver is not None and receiver.type in ("this", "super")


def _is_wanted(call: LazyCall, outline: Outline) -> bool:
    source = outline.source
    if call.name in _OF_THE_RUNTIME or outline.is_inert(_first_name(call, outline), call.scope):
        return False
    for argument, kind in zip(call.arguments[:2], call.kinds, strict=False):
        if kind in _NO_ADDRESS:
            continue
        text = source.start(argument, _GLANCE)
        if _may_be_address(text):
            return True
        local = kind == "identifier" and call.scope.find(text, scopes.VALUE)
        held = local and local.values and local.values[0] and local.values[0].expression
        if held and _may_be_address(source.start(held, _GLANCE)):
            return True
    return call.scope.this is not None and _is_inherited(call)


def _first_name(call: LazyCall, outline: Outline) -> str:
    if call.dotted:
        return call.dotted.partition(".")[0]
    found = _FIRST_NAME(outline.source.letters, call.callee.start_byte)
    return found[0] if found else ""


def _may_be_address(text: str) -> bool:
    return bool(_NAMED(text.lower()) or _ONE_WORD(text) or ("/" in text and _SLASHED(text)))


def _called_option(call: LazyCall, outline: Outline, formulas: Formulas) -> f.Option | None:
    for name in outline.cues.options:
        if call.arguments and outline.source.letters.endswith(f".{name}", 0, call.callee.end_byte):
            applied = formulas.call(call.callee, call.arguments[:1], call.scope)
            return f.Option(_before(applied.callee, name), name, applied.arguments[0])
    return None


def _assigned_options(outline: Outline, formulas: Formulas) -> Iterator[f.Option]:
    names = sorted(outline.cues.options) if outline.assignments else ()
    for name in [it for it in names if f".{it}" in outline.source.letters]:
        for target, value, scope in outline.assignments:
            if outline.source.letters.endswith(f".{name}", 0, target.end_byte):
                client = _before(formulas.of(Lazy(target, scope)), name)
                yield f.Option(client, name, formulas.of(value))


def _rules(outline: Outline, formulas: Formulas) -> Iterator[f.Option]:
    source = outline.source
    for name in [it for it in sorted(outline.cues.rules) if it in source.letters]:
        for found in re.finditer(rb"%b['\"]?\s*:" % name.encode(), source.content):
            entry = source.root.named_descendant_for_byte_range(*found.span())
            rule = entry.parent if entry and entry.type == "pair" else None
            if rule is None or rule.parent is None:
                continue
            key = field(rule.parent, "key")
            contexts = items_of(entries_of(rule, source).get("context"))
            paths = [source.name(key)] if key else list(filter(None, map(source.string, contexts)))
            is_listed = rule.parent.type == "array" and name != "target"
            for path in [""] if is_listed else [it for it in paths if it.startswith(("/", "^/"))]:
                yield f.Option(path, name, formulas.of(Lazy(rule, outline.top)))


def _built(applied: f.Applied, call: LazyCall, formulas: Formulas) -> f.Applied:
    """In `make({parts: builder => builder.add(x)})`, the inner call as `make(…).add(x)`."""
    owner = applied.callee.owner if isinstance(applied.callee, f.Read) else None
    if isinstance(owner, f.Given) and any(isinstance(it, f.Table) for it in applied.arguments):
        outer = call.callee.parent
        for _ in range(_MAX_LEVELS):
            outer = outer and outer.parent
            if outer is not None and outer.type == "call_expression":
                maker = formulas.of(Lazy(outer, call.scope))
                formulas.is_relative = False
                return f.Applied(f.Read(maker, call.name), applied.arguments)
    return applied


def _before(formula: f.Formula, dotted: str) -> f.Formula:
    for _ in dotted.split("."):
        formula = formula.owner if isinstance(formula, f.Read) else None
    return formula


def _declare_values(outline: Outline, formulas: Formulas, declarations: dict[str, object]) -> None:
    for definition in outline.definitions:
        if not (definition.line or definition.functions or definition.side == scopes.STATIC):
            continue
        if definition.provisional or definition.has_jsx or definition.is_object:
            continue
        formula: f.Formula = None
        if definition.functions:
            function = definition.functions[-1]
            last = function.returned[-1].expression if function.returned else None
            # What builds an address or a client waits for nothing.
            if last is not None and (not function.is_async or last.type == "object"):
                routine = formulas.routine(function)
                formula = routine if routine.result is not None else None
        elif definition.side == scopes.STATIC or (definition.line and definition.side == "~"):
            formula = _settled(definition.values, formulas)
            is_literal = isinstance(formula, str) and not formula.isdecimal()
            if is_literal and definition.annotation is None and len(definition.values) == 1:
                continue  # its term says the same
        if formula is not None:
            declarations[f.FORMULA + definition.key] = f.Held(formula)


def _settled(values: list[Lazy | None], formulas: Formulas) -> f.Formula:
    """The one value. Beside what a setter is given, the first stands as the default."""
    if len(values) == 1:
        return None if (only := formulas.of(values[0])) == f.NOTHING else only
    if not 0 < len(values) <= _MAX_VALUES:
        return None
    found = [it for it in dict.fromkeys(map(formulas.of, values)) if it != f.NOTHING]
    if any(not isinstance(it, f.Given) for it in found[1:]):
        return None
    return found[0] if found else None


def _declare_fields(
    outline: Outline,
    formulas: Formulas,
    passed: dict[Definition | None, tuple[f.Formula, ...]],
    declarations: dict[str, object],
) -> None:
    assigned: dict[Definition, dict[str, list[Lazy | None]]] = {}
    for target, value, scope in outline.assignments:
        receiver, name = field(target, "object"), field(target, "property")
        if receiver and name and receiver.type == "this" and scope.this:
            fields = assigned.setdefault(scope.this.definition, {})
            fields.setdefault(outline.source.of(name), []).append(value)
    for owner in outline.definitions:
        if owner.kind != "class" or "interface" in owner.tags:
            continue
        constructor = owner.members.get("#constructor")
        values = assigned.get(owner, {})
        for member in owner.members.values():
            first = member.values[0] if member.values else None
            if member.side == scopes.INSTANCE and first and first.scope.owner is member:
                later = values.setdefault(member.name, [])
                if not any(it and it.scope.owner is constructor for it in later):
                    later.insert(0, first)
        held = {name: _settled(many, formulas) for name, many in values.items()}
        if constructor is not None and constructor.functions:
            function = constructor.functions[-1]
            slots = formulas.slots(function)
            declarations[f.CONSTRUCTOR + owner.key] = f.Constructor(
                slots, passed.get(constructor, ())
            )
            for parameter, slot in zip(function.bound, slots, strict=False):
                name_of = parameter[0].name
                declared = owner.members.get(scopes.INSTANCE + name_of)
                if declared is not None and not declared.values and name_of not in held:
                    held[name_of] = f.Given(slot.key, slot.is_optional, True)
        for name_of, formula in held.items():
            is_passed_up = "abstract" in owner.tags and isinstance(formula, f.Given)
            declarations[f"{f.FIELD}{owner.key}#{name_of}"] = f.Held(formula, is_passed_up)
        for member in owner.members.values():
            if "abstract" in member.tags or (
                "abstract" in owner.tags and member.kind == "variable" and member.name not in held
            ):
                left = f.Left(is_abstract="abstract" in member.tags)
                declarations[f"{f.FIELD}{owner.key}#{member.name}"] = f.Held(left)
