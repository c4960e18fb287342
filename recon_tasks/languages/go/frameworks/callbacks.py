"""Functions that are passed or stored, and called from there: the halves of channels. Internal.

A closure is part of the function that writes it, so it needs none.
"""

from recon_tasks import model
from recon_tasks.languages.go.linking.file import File
from recon_tasks.languages.go.linking.operands import Mode, Operand
from recon_tasks.languages.go.terms import (
    Func,
    Imported,
    Member,
    Name,
    Named,
    Parameter,
    Slot,
    Term,
)
from recon_tasks.languages.kit import channels
from recon_tasks.languages.kit.framework import Findings

_VALUES = (Name, Imported, Member, Slot)


def link(file: File, found: Findings) -> None:
    halves, checker = found.part.halves, file.checker
    for call, callee in file.calls:
        if callee.mode is Mode.FUNCTION:
            for position, argument in enumerate(call.arguments):
                if value := _function_value(file, argument):
                    places = [channels.parameter(id, str(position)) for id in callee.ids]
                    halves += _hand(file, value, places, call.source, call.line, passed=True)
        elif callee.mode is Mode.VALUE and (value := _function_value(file, call.callee)):
            source = file.ids[call.source]
            halves += [model.Call(it, source, call.line) for it in _places(file, value)]
    for store in file.body.stores:
        if value := _function_value(file, store.value):
            places = _variables(file.operand(store.target))
            halves += _hand(file, value, places, store.source, store.line)
    for literal, made in checker.literals:
        for key, given in literal.fields():
            if value := _function_value(file, given):
                places = _variables(checker.members.find(made, key, file.home))
                halves += _hand(file, value, places, literal.source, literal.line)


def _function_value(file: File, term: Term) -> Term:
    """The origin of a term whose type is a function's."""
    if type(term) not in _VALUES:
        return None
    operand = file.checker.slots[term.index] if type(term) is Slot else file.operand(term)
    if type(operand.type) not in (Func, Named) or operand.mode is Mode.TYPE:
        return None
    is_function = type(file.checker.members.underlying(operand.type)) is Func
    return file.origin(term) if is_function else None


def _variables(operand: Operand) -> list[str]:
    return [channels.variable(id) for id in operand.ids] if operand.mode is Mode.VALUE else []


def _places(file: File, value: Term) -> list[str]:
    if type(value) is not Parameter:
        return _variables(file.operand(value))
    is_known = file.is_node(value.function) and value.position >= 0
    return [channels.parameter(file.ids[value.function], str(value.position))] * is_known


def _hand(
    file: File, value: Term, places: list[str], owner: int, line: int, *, passed: bool = False
) -> list[model.Half]:
    source, operand = file.ids[owner], file.operand(value)
    if operand.mode is Mode.FUNCTION:
        return [
            model.Put(it, source, line, id, passed=passed) for it in places for id in operand.ids
        ]
    origins = _places(file, value)
    return [model.Flow(it, source, line, origin, passed) for it in places for origin in origins]
