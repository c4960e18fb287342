"""Components of Vue, Svelte and Angular: what they render, and what is run for them. Internal.

The module of a `.vue` or `.svelte` file is the component. An Angular component is a class, and
its separate template is a module that the class uses.
"""

from collections.abc import Iterator

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.typescript.facts import MODULE
from recon_tasks.languages.typescript.frameworks.angular_selectors import named_by
from recon_tasks.languages.typescript.linking import implicit, targets
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.paths import join, parent
from recon_tasks.languages.typescript.linking.values import ABSENT, Defined, Value
from recon_tasks.languages.typescript.terms import OneOf
from recon_tasks.languages.typescript.views import COMPONENT_FILES, Tag, Views


def link(file: File, found: Findings) -> None:
    views, symbols, lookups = file.body.views or Views(), file.body.symbols, file.evaluator.lookups
    is_component = file.path.endswith(COMPONENT_FILES)
    for index in [0] * is_component + views.components:
        symbols[index].tags.append("component")
    for owner, hook in views.hooks:
        found.part.edge(file.id_at(owner), "uses", file.id_at(hook), symbols[hook].line)
    for owner, address, line in views.templates:
        template, itself = join(parent(file.path), address), Defined(file.at, symbols[owner].key)
        is_read = lookups.declared(template, MODULE)
        if is_read and itself in implicit.components_with(file.evaluator, template):
            found.part.edge(file.id_at(owner), "uses", template, line)
        else:
            found.part.unresolved(file.id_at(owner), "imports", address, line)
    for tag in views.tags:
        source = found.part.id(tag.owner)
        for value in [_vue_component(file, tag)] if is_component else _directives(file, tag):
            target = targets.named(file.evaluator, value).node
            if target and target != source:
                id = target if isinstance(target, str) else found.part.add(target)
                found.part.edge(source, "uses", id, tag.line)


def _vue_component(file: File, tag: Tag) -> Value:
    """What the script has under the tag's name, or else what Nuxt imports for it."""
    evaluator = file.evaluator
    for term in tag.term.options if isinstance(tag.term, OneOf) else filter(None, [tag.term]):
        if (value := evaluator.name(term, file.at)) is not ABSENT:
            return value
    return implicit.automatic(evaluator, tag.name, file.path, "#components")


def _directives(file: File, tag: Tag) -> Iterator[Defined]:
    evaluator = file.evaluator
    owners = implicit.components_with(evaluator, file.path) or [Defined(file.at, tag.owner)]
    for owner in owners:
        yield from named_by(evaluator, owner, tag)
