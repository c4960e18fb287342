"""The `[[rules]]` tables, checked for their form. Internal."""

from collections import Counter
from typing import Literal

import msgspec

from recon_tasks.config import settings_table
from recon_tasks.errors import UsageError
from recon_tasks.model import EDGE_KINDS

_DEMANDS = "`forbid`, `forbid_libraries`, `layers`, `no_cycles` or `guard`"


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    sources: tuple[str, ...] = msgspec.field(default=(), name="from")
    forbid: tuple[str, ...] = ()
    forbid_libraries: tuple[str, ...] = ()
    layers: tuple[str | tuple[str, ...], ...] = ()  # from the top
    no_cycles: bool = False
    indirect: bool = False
    edges: tuple[str, ...] = ("imports",)
    allow: tuple[Literal["type_only", "deferred", "optional"], ...] = ()
    ignore: tuple[str, ...] = ()  # each is `PATTERN -> PATTERN`
    endpoints: tuple[str, ...] = ()
    guard: str = ""

    def error(self, fault: str) -> UsageError:
        return UsageError(f'the rule "{self.name}" {fault}')


def load_rules(root: str) -> list[Rule]:
    table, place = settings_table(root)
    try:
        rules = msgspec.convert(table.get("rules", []), list[Rule])
    except msgspec.ValidationError as error:
        keys = ", ".join(Rule.__struct_encode_fields__)
        raise UsageError(f"bad [[rules]] in {place}: {error}; a rule's keys are {keys}") from None
    names = Counter(rule.name for rule in rules)
    for rule in rules:
        if names[rule.name] > 1:
            raise rule.error("shares its name with another; rename one")
        _check(rule)
    return rules


def _check(rule: Rule) -> None:
    if bool(rule.guard) != bool(rule.endpoints):
        raise rule.error("needs both `endpoints` and `guard`")
    if not (rule.forbid or rule.forbid_libraries or rule.layers or rule.no_cycles or rule.guard):
        raise rule.error(f"demands nothing; add {_DEMANDS}")
    if len(rule.layers) == 1:
        raise rule.error("has one layer, so it can't fail; list at least two")
    if odd := [it for it in rule.ignore if it.count(" -> ") != 1]:
        raise rule.error(f'has `{odd[0]}` in `ignore`; write it as "from.py -> to/"')
    kinds = [kind for kind in EDGE_KINDS if kind not in ("contains", "reads_env")]
    if not rule.edges or not set(rule.edges).issubset(kinds):
        raise rule.error(f"has bad `edges`; choose among {', '.join(kinds)}")
