"""What the names in a Vue or Svelte file mean, beyond what its script says. Internal."""

import re
from collections.abc import Iterator

from recon_tasks.languages.typescript import views
from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.literals import items_of
from recon_tasks.languages.typescript.extraction.outline import DottedSite, LazySite, Outline
from recon_tasks.languages.typescript.extraction.scopes import (
    STATIC,
    VALUE,
    Definition,
    Lazy,
    This,
)
from recon_tasks.languages.typescript.terms import (
    AllOf,
    Call,
    Declared,
    Form,
    Imported,
    Member,
    OneOf,
)
from recon_tasks.languages.typescript.views import Views

_GROUPS = ("methods", "computed")  # Vue's options whose members the instance has
_MAKERS = ("setup", "data")  # and those that return such members
_OWN = (".", "@/", "~")  # how the specifiers of the project's own files start


def bind_vue(outline: Outline, terms: Terms, found: Views, *, is_setup: bool) -> None:
    """Give the template and `this` the component's instance, and the tags their meanings."""
    exported = next((it.what for it in outline.exports.get("default", ())), None)
    options = exported if isinstance(exported, Definition) and exported.is_object else None
    if options is not None:
        _bind_instance(outline, options, list(_mixins(options, terms)))
        found.hooks += [(0, hook.index) for hook in _hooks(options)]
    registered = options and options.members.get(f"{STATIC}components")
    for tag in found.tags:
        names = _spellings(tag.name)
        if is_setup and (own := [it for it in names if outline.top.find(it.split(".")[0], VALUE)]):
            tag.term = terms.names.dotted(own[0], outline.top, VALUE)
        elif registered:
            holder = terms.names.defined(registered)
            tag.term = OneOf(tuple(Member(holder, name) for name in names))


def bind_svelte(outline: Outline) -> None:
    """`$name` reads the store `name`."""
    for site in list(outline.mentions):
        if isinstance(site, DottedSite):
            word, start = site.text.partition(".")[0], site.start
        elif isinstance(site, LazySite) and site.target.what is site.name:
            word, start = outline.source.of(site.name), site.name.start_byte
        else:
            continue
        if word.startswith("$") and not site.scope.find(word, VALUE):
            outline.mentions.append(DottedSite("uses", word[1:], start, site.scope))


def _bind_instance(outline: Outline, options: Definition, mixins: list[Form]) -> None:
    def members(whole: Form) -> Form:
        own = [name for name in (*_GROUPS, *_MAKERS) if STATIC + name in options.members]
        parts = [Member(whole, name) for name in own]
        parts += [Member(it, name) for it in mixins for name in (*_GROUPS, *_MAKERS)]
        return AllOf(tuple(Call(it) if it.name in _MAKERS else it for it in parts))

    instance = outline.declare(views.INSTANCE, outline.top)
    instance.key = views.INSTANCE
    instance.annotation = Lazy(options, outline.top).then(members)
    holders = {options, *(options.members.get(STATIC + name) for name in (*_GROUPS, "watch"))}
    for site in outline.mentions:
        scope = site.scope
        if scope.this is not None and scope.this.definition in holders:
            scope.this = This(instance, STATIC)


def _mixins(options: Definition, terms: Terms) -> Iterator[Form]:
    """What it has from `mixins` and `extends`, the one that wins first.

    A library's mixin may hide any member of the rest, so the list ends there.
    """
    for name in ("mixins", "extends"):
        option = options.members.get(STATIC + name)
        for held in filter(None, option.values[:1] if option else ()):
            for item in reversed(items_of(held.expression)):
                term = terms.expression(item, held.scope)
                if not isinstance(term, Declared) and not (
                    isinstance(term, Imported) and term.specifier.startswith(_OWN)
                ):
                    return
                yield term


def _hooks(options: Definition) -> list[Definition]:
    """The options that Vue runs by itself: all functions but methods and computed properties."""
    found, waiting = [], [it for it in options.members.values() if it.name not in _GROUPS]
    while waiting:
        option = waiting.pop()
        if option.is_object:
            waiting += option.members.values()
        elif option.line:
            found.append(option)
    return found


def _spellings(tag: str) -> list[str]:
    """The names that Vue tries for a tag, in order."""
    camel = re.sub(r"-(\w)", lambda dash: dash[1].upper(), tag)
    return list(dict.fromkeys((tag, camel, camel[0].upper() + camel[1:])))
