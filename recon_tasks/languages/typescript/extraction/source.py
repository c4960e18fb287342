"""One file's bytes to its facts. Internal."""

from collections.abc import Callable

import msgspec

from recon_tasks.languages import Facts
from recon_tasks.languages.kit.syntax import TooDeep, children_of, normalised
from recon_tasks.languages.typescript import facts
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.extraction import (
    calls,
    classes,
    decorations,
    definitions,
    invocations,
    modules,
    scopes,
    sends,
    walker,
)
from recon_tasks.languages.typescript.extraction.aliases import aliases_in
from recon_tasks.languages.typescript.extraction.declarations import declare_named
from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.scopes import Definition
from recon_tasks.languages.typescript.extraction.sites import Sites
from recon_tasks.languages.typescript.extraction.syntax import Source, why_generated
from recon_tasks.languages.typescript.facts import packed
from recon_tasks.languages.typescript.views import Views

_HANDLERS = (
    walker.HANDLERS | calls.HANDLERS | definitions.HANDLERS | classes.HANDLERS | modules.HANDLERS
)

ViewReader = Callable[[Outline, Terms, dict[str, object]], Views | None]
"""Reads the components and routes of a walked file, and may add to its declarations."""


def read_source(content: bytes, dialect: str, cues: Cues, read_views: ViewReader) -> Facts:
    content = normalised(content)
    if dialect == "js" and (reason := why_generated(content)):
        return Facts({}, None, skipped=reason)
    source = Source(content, dialect)
    outline = Outline(source, cues)
    try:
        walker.Walker(outline, _HANDLERS).visit(source.root, outline.top)
        return _facts(outline, read_views)._replace(problems=source.problems())
    except TooDeep as error:
        message = f"code is nested more than {walker.MAX_NESTING} levels deep, so it was not read"
        return _facts(Outline(source, cues), None)._replace(problems=[(error.line, message)])
    finally:
        outline.release()


def _facts(outline: Outline, read_views: ViewReader | None) -> Facts:
    _settle_assignments(outline)
    scopes.assign_names(outline.definitions)
    nodes = [definition for definition in outline.definitions if definition.line]
    for index, definition in enumerate(nodes):
        definition.index = index
    terms = Terms(outline)
    for definition in nodes[1:]:
        terms.names.defined(definition)

    declarations: dict[str, object] = {facts.MODULE: True}
    for name, values in outline.exports.items():
        # A type and a value may be exported under one name, and then they are one definition.
        declarations[facts.EXPORT + name] = packed(facts.Export(terms.agreed(values)))
    if names := {it.name for it in nodes if it.functions and not it.provisional}:
        declarations[facts.FUNCTIONS] = " ".join(sorted(names))
    if outline.is_es:
        declarations[facts.IS_ES] = True
    if outline.stars:
        declarations[facts.STARS] = list(dict.fromkeys(outline.stars))
    if aliases := aliases_in(outline.source):
        declarations[facts.ALIASES] = aliases
    views = read_views(outline, terms, declarations) if read_views else None
    sites = Sites(outline, terms)
    kept = invocations.collect(outline, terms)
    sent, formulas = sends.collect(outline, terms.names)
    declarations |= formulas | decorations.collect(outline, terms)
    declare_named(terms, declarations)

    symbols = [_symbol(definition) for definition in nodes]
    body = facts.Body(
        symbols, outline.imports, sites.entries(), sites.found, kept, sent, views=views
    )
    return Facts(declarations, msgspec.msgpack.encode(body))


def _settle_assignments(outline: Outline) -> None:
    """Add each assigned value to its variable or field. In JavaScript, that declares the field."""
    source = outline.source
    for target, value, scope in outline.assignments:
        definition = None
        if target.type in ("identifier", "shorthand_property_identifier_pattern"):
            definition = scope.find(source.of(target), scopes.VALUE)
        elif target.type == "member_expression":
            receiver, *_, label = children_of(target)
            name = source.of(label)
            if receiver.type == "this" and scope.this is not None:
                owner, side = scope.this
                definition = owner.members.get(side + name)
                # A subclass may be assigning to a field that its base declares.
                if (
                    definition is None
                    and side == scopes.INSTANCE
                    and (not owner.extends or source.is_javascript)
                ):
                    definition = outline.member(owner, side, name)
            elif receiver.type == "identifier" and (
                found := scope.find(source.of(receiver), scopes.VALUE)
            ):
                if found.is_object:
                    definition = outline.member(found, scopes.STATIC, name)
                else:
                    definition = found.members.get(scopes.STATIC + name)
                    found.overwritten[name] = None
        if definition is not None:
            definition.values.append(value)


def _symbol(definition: Definition) -> facts.Symbol:
    parent = definition.parent
    while parent is not None and not parent.line:
        parent = parent.parent
    return facts.Symbol(
        definition.node,
        definition.name,
        definition.kind,
        definition.key,
        parent.index if parent else 0,
        definition.line,
        definition.end_line,
        definition.signature,
        definition.docstring,
        list(definition.tags),
        list(definition.decorators),
        list(definition.raises),
        definition.provisional,
        definition.has_jsx,
    )
