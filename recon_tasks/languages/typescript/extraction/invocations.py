"""Keeps the calls whose arguments a framework may need: routes and mounts. Internal.

The tests here only decide what is worth keeping. What a call is, linking decides.
"""

import re

from recon_tasks.languages.typescript import facts
from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.outline import LazyCall, Outline
from recon_tasks.languages.typescript.extraction.scopes import VALUE
from recon_tasks.languages.typescript.extraction.syntax import FUNCTIONS, Source, field
from recon_tasks.languages.typescript.formulas import ADDRESS

_GLANCE = 200  # bytes of an argument


def collect(outline: Outline, terms: Terms) -> list[facts.Invocation]:
    source, cues, found = outline.source, outline.cues, []
    in_argument = re.compile("|".join(("/", ADDRESS, *sorted(cues.arguments))), re.IGNORECASE)
    in_variable = re.compile("|".join((r"""["'`][^ ]*/""", *sorted(cues.variables))))
    for call in outline.calls:
        if call.name not in cues.calls and not _is_wanted(call, source, in_argument, in_variable):
            continue
        callee = terms.expression(call.callee, call.scope)
        if callee is None:
            continue
        owner = call.scope.owner
        arguments = terms.arguments(call.arguments, call.scope)
        line = source.line(field(call.callee, "property") or call.callee)
        found.append(facts.Invocation(owner.index, callee, arguments, line))
    return found


def _is_wanted(
    call: LazyCall, source: Source, in_argument: re.Pattern[str], in_variable: re.Pattern[str]
) -> bool:
    for argument in call.arguments[:2]:
        if argument.type in FUNCTIONS or argument.type == "regex":
            continue
        if in_argument.search(source.start(argument, _GLANCE)):
            return True
        local = argument.type == "identifier" and call.scope.find(source.of(argument), VALUE)
        held = local.values[0].expression if local and local.values and local.values[0] else None
        if held and in_variable.match(source.start(held, _GLANCE)):
            return True
    return False
