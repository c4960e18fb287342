"""Declares the decorators that frameworks ask for, with their arguments. Internal."""

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.scopes import INSTANCE
from recon_tasks.languages.typescript.extraction.syntax import arguments_of, callee_of, field
from recon_tasks.languages.typescript.facts import DECORATED, Decoration, packed
from recon_tasks.languages.typescript.terms import Declared, Imported, Member


def collect(outline: Outline, terms: Terms) -> dict[str, bytes]:
    """For each class, those on it, on its instances' members and on their parameters."""
    found: dict[str, list[Decoration]] = {}
    keeps_all = not outline.specifiers.isdisjoint(outline.cues.composing)
    for definition, decorator, scope, parameter in outline.decorators:
        is_member = definition.side == INSTANCE
        owner = definition.parent if is_member else definition
        call = next(iter(children_of(decorator)), decorator)
        callee = terms.expression(callee_of(call) or call, scope)
        if (
            not isinstance(callee, Imported | Member | Declared)
            or not owner
            or owner.kind != "class"
        ):
            continue
        is_cued = not isinstance(callee, Declared) and callee.name in outline.cues.decorators
        if not (is_cued or (keeps_all and parameter is None and definition.kind != "variable")):
            continue
        name, type_, written = "", None, definition.signature * (definition.kind == "variable")
        if parameter is not None:
            pattern, annotation = field(parameter, "pattern"), field(parameter, "type")
            name = outline.source.of(pattern) if pattern and pattern.type == "identifier" else "_"
            type_ = terms.type(annotation, scope)
            written = " ".join(outline.source.of(annotation).split()) if annotation else ""
        found.setdefault(DECORATED + owner.key, []).append(
            Decoration(
                definition.name * is_member,
                callee,
                terms.arguments(arguments_of(call), scope),
                name,
                type_,
                written.lstrip(": "),
            )
        )
    return {key: packed(decorations) for key, decorations in found.items()}
