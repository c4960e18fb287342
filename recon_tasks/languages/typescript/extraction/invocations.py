"""Keeps the calls whose arguments a framework may need: routes and mounts. Internal.

The tests here only decide what is worth keeping. What a call is, linking decides.
"""

import re
from functools import cache

from recon_tasks.languages.typescript import facts
from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.outline import LazyCall, Outline
from recon_tasks.languages.typescript.extraction.scopes import VALUE
from recon_tasks.languages.typescript.extraction.syntax import Source, field
from recon_tasks.languages.typescript.formulas import ADDRESS

_GLANCE = 200  # bytes of an argument


def collect(outline: Outline, terms: Terms) -> list[facts.Invocation]:
    source, cues, found = outline.source, outline.cues, []
    in_argument, in_variable = _patterns(cues.arguments, cues.variables)
    for call in outline.calls:
        if call.name not in cues.calls and not _is_wanted(call, source, in_argument, in_variable):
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
def _patterns(
    arguments: frozenset[str], variables: frozenset[str]
) -> tuple[re.Pattern[str], re.Pattern[str]]:
    in_argument = re.compile("|".join((ADDRESS, *sorted(arguments))))
    return in_argument, re.compile("|".join(sorted(variables)) or "(?!)")


def _is_wanted(
    call: LazyCall, source: Source, in_argument: re.Pattern[str], in_variable: re.Pattern[str]
) -> bool:
    """Whether it may be handed a router or an application."""
    for argument in call.arguments[:2]:
        if (kind := argument.type) in ("identifier", "member_expression"):
            text = source.start(argument, _GLANCE)
            if in_argument.search(text.lower()):
                return True
            local = kind == "identifier" and call.scope.find(text, VALUE)
            held = local and local.values and local.values[0] and local.values[0].expression
            if held and in_variable.match(source.start(held, _GLANCE)):
                return True
    return False
