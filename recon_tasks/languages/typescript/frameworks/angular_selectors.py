"""Angular: the components, directives and pipes that an element of a template names. Internal.

A selector counts only where Angular would look for it: in the `imports` of a standalone
component, or in the NgModule that declares the component.
"""

import re
from collections.abc import Iterable, Iterator

import msgspec

from recon_tasks.languages.typescript import views
from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.implicit import listed
from recon_tasks.languages.typescript.linking.paths import parent, upwards
from recon_tasks.languages.typescript.linking.values import Context, Defined, Row, Value
from recon_tasks.languages.typescript.terms import Call, Member, Term
from recon_tasks.languages.typescript.views import Directive, Tag

_SELECTOR = re.compile(r"(\|?[\w-]*)((?:\[[\w.-]+\])*)")  # others match nothing here

_Rules = dict[str, list[tuple[set[str], Defined]]]
"""By an element's name, or by `[` and one attribute's: the attributes that a class needs."""


def named_by(evaluator: Evaluation, component: Defined, tag: Tag) -> Iterator[Defined]:
    lookups = evaluator.lookups
    holder = lookups.cached(("ts ng holder", component), _holder, evaluator, component) or component
    rules = lookups.cached(("ts ng rules", holder), _rules, evaluator, holder) or {}
    for key in (tag.name, *(f"[{name}" for name in tag.attributes)):
        yield from (found for needs, found in rules.get(key, ()) if needs.issubset(tag.attributes))


def _holder(evaluator: Evaluation, component: Defined) -> Defined:
    """The NgModule in a folder above that declares a component, or else the component itself."""
    if not _directive(evaluator, component).imports:
        for folder in upwards(parent(component.at.path)):
            for path, key in listed(evaluator.lookups, folder, views.DECLARES + component.key):
                module = Defined(Context(path), key)
                declarations = _directive(evaluator, module).declarations
                if component in _classes(evaluator, declarations, module.at):
                    return module
    return component


def _rules(evaluator: Evaluation, holder: Defined) -> _Rules:
    own = _directive(evaluator, holder)
    waiting = [holder, *_classes(evaluator, (*own.declarations, *own.imports), holder.at)]
    rules: _Rules = {}
    seen: set[Defined] = set()
    for found in waiting:
        if found in seen:
            continue
        seen.add(found)
        directive = _directive(evaluator, found)
        waiting += _classes(evaluator, directive.exports, found.at)
        for selector in directive.selector.split(","):
            if (parts := _SELECTOR.fullmatch(selector.strip())) and parts[0]:
                needs = re.findall(r"[\w.-]+", parts[2])
                rules.setdefault(parts[1] or f"[{needs[0]}", []).append((set(needs), found))
    return rules


def _classes(evaluator: Evaluation, terms: Iterable[Term], at: Context) -> list[Defined]:
    """The classes in a list, through arrays that it names and calls such as `A.forRoot()`."""
    waiting: list[Value] = []
    for term in terms:
        if isinstance(term, Call) and isinstance(term.callee, Member):
            term = term.callee.owner
        waiting.append(evaluator.value(term, at))
    for value in waiting:
        if isinstance(value, Row):
            waiting += value.items
    return [value for value in waiting if isinstance(value, Defined)]


def _directive(evaluator: Evaluation, class_: Defined) -> Directive:
    found = evaluator.lookups.declared(class_.at.path, views.ANGULAR + class_.key)
    return msgspec.convert(found or [], Directive)
