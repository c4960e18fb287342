"""Keeps the calls whose arguments a framework may need: routes and mounts. Internal.

The tests here only decide what is worth keeping. What a call is, linking decides.
"""

import re
from collections.abc import Callable
from functools import cache

from recon_tasks.languages.typescript import facts
from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.outline import LazyCall, Outline
from recon_tasks.languages.typescript.extraction.scopes import VALUE
from recon_tasks.languages.typescript.extraction.syntax import Source, field
from recon_tasks.languages.typescript.formulas import ADDRESS

_GLANCE = 200  # bytes of an argument
_NAMES = frozenset(("identifier", "member_expression"))

_Test = Callable[[str], object]


def collect(outline: Outline, terms: Terms) -> list[facts.Invocation]:
    source, cues, found = outline.source, outline.cues, []
    in_argument, in_variable = _patterns(cues.arguments, cues.variables)
    for call in outline.calls:
        if call.name not in cues.calls and (
            _NAMES.isdisjoint(call.kinds) or not _is_wanted(call, source, in_argument, in_variable)
        ):
            continue
        callee = terms.callee(call, call.scope)
        if callee is None:
            continue
        owner = call.scope.owner
        arguments = terms.arguments(call.arguments, call.scope)
        line = source.line(field(call.callee, "property") or call.callee)
        found.append(facts.Invocation(owner.index, callee, arguments, line))
    return found


@cache
def _patterns(arguments: frozenset[str], variables: frozenset[str]) -> tuple[_Test, _Test]:
    in_argument = re.compile("|".join((ADDRESS, *sorted(arguments))))
    in_variable = re.compile("|".join(sorted(variables)) or "(?!)")
    return in_argument.search, in_variable.match


def _is_wanted(call: LazyCall, source: Source, in_argument: _Test, in_variable: _Test) -> bool:
    """Whether it may be handed a router or an application."""
    for argument, kind in zip(call.arguments[:2], call.kinds, strict=False):
        if kind in _NAMES:
            text = source.start(argument, _GLANCE)
            if in_argument(text.lower()):
                return True
            local = kind == "identifier" and call.scope.find(text, VALUE)
            held = local and local.values and local.values[0] and local.values[0].expression
            if held and in_variable(source.start(held, _GLANCE)):
                return True
    return False
