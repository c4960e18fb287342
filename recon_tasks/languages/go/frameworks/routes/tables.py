"""Routes that a loop adds from a table of structs, written in the same file. Internal."""

from collections.abc import Iterator
from typing import NamedTuple

from recon_tasks.languages.go.linking.file import File
from recon_tasks.languages.go.terms import (
    Assigned,
    Call,
    Composite,
    Member,
    Name,
    Named,
    Operation,
    Ranged,
    Slot,
    Structure,
    Term,
    Variable,
    without_pointer,
)


class Loop(NamedTuple):
    variable: Slot
    rows: list[dict[str, Term]]  # by field
    calls: list[Call]  # those that depend on the variable


def loops(file: File) -> list[Loop]:
    found = []
    looping: dict[int, Loop] = {}  # for each slot that depends on a loop's variable
    for index, term in enumerate(file.body.slots):
        if type(term) is Variable and type(term.value) is Ranged and term.value.position:
            if rows := _rows(file, term.value.over, Slot(index)):
                looping[index] = Loop(Slot(index), rows, [])
                found.append(looping[index])
        elif looping and (reached := [looping[it] for it in _slots_in(term) if it in looping]):
            looping[index] = reached[0]
            reached[0].calls.extend([term] if type(term) is Call else ())
    return found


def _rows(file: File, over: Term, variable: Slot) -> list[dict[str, Term]]:
    table = file.origin(over)
    if type(table) is Name:
        table = file.origin(file.first_values.get(table))
    if type(table) is not Composite:
        return []
    rows = [it for it in map(file.origin, table.values) if type(it) is Composite]
    names = _fields(file, without_pointer(file.operand(variable).type)) if rows else []
    return [dict(zip(it.keys if any(it.keys) else names, it.values, strict=False)) for it in rows]


def _fields(file: File, struct: Term) -> list[str]:
    if type(struct) is Named:
        return file.packages.member_names(struct)
    return list(struct.names) if type(struct) is Structure else []


def _slots_in(term: Term) -> Iterator[int]:
    waiting = [term]
    for it in waiting:
        match it:
            case Slot(index):
                yield index
            case Member(inner) | Variable(_, inner):
                waiting.append(inner)
            case Call(callee, arguments):
                waiting += (callee, *arguments)
            case Operation(parts) | Assigned(_, parts):
                waiting += parts
