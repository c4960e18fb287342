"""The lines of the entity diagram: one for each relation, at however many ends it is declared.

Internal.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from recon_tasks.model import Node

_DECLARED_ONCE = ("django",)  # two fields are two relations there, whatever their shapes
_SHAPES = (
    ("many_to_one", "one_to_many"),
    ("one_to_one", "one_to_one"),
    ("many_to_many", "many_to_many"),
    ("many_to_one", "one_to_one"),  # a foreign key, of which the other end expects only one
)


class Line(NamedTuple):
    source: str
    field: str
    target: str
    multiplicity: str
    back: str = ""  # the target's field for the same relation, if only one can be


def lines(nodes: Iterable[Node]) -> list[Line]:
    entities = {
        it.id: it.details["entity"] for it in nodes if it.details and "entity" in it.details
    }
    pairs: dict[tuple[str, ...], list[Line]] = {}
    for id, entity in entities.items():
        declared = {(it["field"], it["target"]) for it in entity["relations"]}
        for it in entity["relations"]:
            field, target = it["field"], it["target"]
            names = field.removesuffix("_id"), field.removesuffix("Id")
            is_column = any(name != field and (name, target) in declared for name in names)
            if target in entities and not is_column:
                line = Line(id, field, target, it["multiplicity"])
                pairs.setdefault(tuple(sorted((id, target))), []).append(line)
    found: list[Line] = []
    for (one, _), between in pairs.items():
        found += between if entities[one]["framework"] in _DECLARED_ONCE else _merged(between)
    return found


def _merged(between: Sequence[Line]) -> Iterator[Line]:
    """Each relation of two entities, without those that are another's other end."""
    left = list(between)
    sources = sorted({it.source for it in between})
    for (shape, mirror), source in product(_SHAPES, sources):
        here = [it for it in left if it.source == source and it.multiplicity == shape]
        there = [it for it in left if it.target == source and it.multiplicity == mirror]
        if here == there:  # of an entity with itself
            continue
        if len(here) == len(there) == 1:
            multiplicity = mirror if mirror == "one_to_one" else shape
            yield here[0]._replace(multiplicity=multiplicity, back=there[0].field)
        elif here and there:
            yield from max(here, there, key=len)
        else:
            continue
        left = [it for it in left if it not in here and it not in there]
    yield from left
