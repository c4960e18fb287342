"""Reads what Angular's decorators say of a class, and translates inline templates. Internal."""

from collections.abc import Iterator

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript import views
from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.literals import entries_of, imported_as, items_of
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.scopes import INSTANCE, Definition
from recon_tasks.languages.typescript.extraction.syntax import Source, arguments_of, field
from recon_tasks.languages.typescript.terms import Imported, Term
from recon_tasks.languages.typescript.views import Directive, Tag, Views

PACKAGE = "@angular/core"

_DECORATORS = ("Component", "Directive", "Pipe", "NgModule")
_HOOKS = frozenset((
    "ngOnChanges", "ngOnInit", "ngDoCheck", "ngAfterContentInit", "ngAfterContentChecked",
    "ngAfterViewInit", "ngAfterViewChecked", "ngOnDestroy",
))  # fmt: skip
_HOST = frozenset(("HostListener", "HostBinding", "Input"))


def with_templates(content: bytes) -> tuple[bytes, list[Tag]]:
    """A file with a function in place of each inline template, on the same lines."""
    from recon_tasks.languages.typescript.extraction.templates import angular

    source = Source(content, "ts")
    pieces, done, tags = [], 0, []
    for declaration, callee, options in _decorated(source):
        template, name = options.get("template"), field(declaration, "name")
        if not (template and name and source.of(callee) == "Component" and source.string(template)):
            continue
        translation = angular.translate(source.of(template)[1:-1])
        function = f"({views.INSTANCE}: {source.of(name)}) => {{{translation.code}}}"
        pieces += [content[done : template.start_byte], function.encode()]
        done = template.end_byte
        for tag in translation.tags:
            line = source.line(template) + tag.line - 1
            tags.append(Tag(tag.name, line, tag.attributes, source.of(name)))
    return b"".join((*pieces, content[done:])), tags


def classes_in(outline: Outline) -> Iterator[tuple[Definition, str, dict[str, Node]]]:
    """Each of Angular's classes, with the name and the options of its decorator."""
    for declaration, callee, options in _decorated(outline.source):
        match imported_as(callee, outline), outline.defined.get(declaration.id):
            case Imported(specifier, name), Definition() as found:
                if specifier == PACKAGE and name in _DECORATORS:
                    yield found, name, options


def declare(outline: Outline, terms: Terms, declarations: dict[str, object], found: Views) -> None:
    def listed(node: Node | None) -> tuple[Term, ...]:
        return tuple(terms.expression(item, outline.top) for item in items_of(node))

    source = outline.source
    keys: dict[str, list[object]] = {}
    for definition, decorator, options in classes_in(outline):
        selector = source.string(options.get("selector")) or ""
        if decorator == "Pipe":
            selector = views.PIPE + (source.string(options.get("name")) or "")
        lists = (listed(options.get(name)) for name in ("imports", "exports", "declarations"))
        declarations[views.ANGULAR + definition.key] = Directive(selector, *lists)
        for item in items_of(options.get("declarations")):
            origin = imported_as(item, outline)
            name = origin.name if origin else source.start(item, 200)
            keys.setdefault(views.DECLARES + name, []).append(definition.key)
        if address := source.string(options.get("templateUrl")):
            name = address.rpartition("/")[2]
            keys.setdefault(views.TEMPLATE + name, []).append([address, definition.key])
            found.templates.append((definition.index, address, source.line(options["templateUrl"])))
        if decorator == "Component":
            found.components.append(definition.index)
        for member in definition.members.values():
            is_hook = member.name in _HOOKS or not _HOST.isdisjoint(member.decorators)
            is_hook |= decorator == "Pipe" and member.name == "transform"
            if is_hook and member.kind == "method" and member.side == INSTANCE:
                found.hooks.append((definition.index, member.index))
    declarations.update(keys)


def _decorated(source: Source) -> Iterator[tuple[Node, Node, dict[str, Node]]]:
    """For each decorator that is called on a class at the top: the class, callee and options."""
    for statement in children_of(source.root):
        declaration = field(statement, "declaration") or statement
        if declaration.type.endswith("class_declaration"):
            for holder in dict.fromkeys((statement, declaration)):
                for decorator in holder.children_by_field_name("decorator"):
                    for call in children_of(decorator):
                        if callee := field(call, "function"):
                            options = next(iter(arguments_of(call)), None)
                            yield declaration, callee, entries_of(options, source)
