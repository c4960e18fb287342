"""Reads the routes of Angular, Vue Router, React Router and TanStack Router. Internal.

A table that only looks like one gives no page: linking needs to see it handed to a router, or
declared with one of a router's types.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.extraction import directives
from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.literals import (
    bare,
    entries_of,
    imported_as,
    items_of,
)
from recon_tasks.languages.typescript.extraction.outline import DottedSite, LazySite, Outline
from recon_tasks.languages.typescript.extraction.scopes import TYPE, Definition, Scope
from recon_tasks.languages.typescript.extraction.syntax import FUNCTIONS, arguments_of, field
from recon_tasks.languages.typescript.terms import Imported, Template, Term
from recon_tasks.languages.typescript.views import Nesting, Page, Table, Views

_REACT = ("react-router", "react-router-dom")
_TANSTACK = ("@tanstack/react-router", "@tanstack/solid-router")
_ROUTERS = ("@angular/router", "vue-router", *_REACT, *_TANSTACK)
_REACT_ROOTS = ("createBrowserRouter", "createHashRouter", "createMemoryRouter")
_TAKE_ROUTES = frozenset((
    *(Imported("@angular/router", name) for name in ("RouterModule.forRoot", "provideRouter")),
    *(Imported(package, name) for package in _REACT for name in _REACT_ROOTS),
))  # fmt: skip
_TAKE_OPTIONS = (Imported("vue-router", "createRouter"), Imported("vue-router", "default"))
_ROUTE_TYPES = frozenset((
    *(Imported("@angular/router", name) for name in ("Route", "Routes")),
    *(Imported("vue-router", name) for name in ("RouteConfig", "RouteRecordRaw")),
    *(Imported(package, "RouteObject") for package in _REACT),
))  # fmt: skip
_SHOWS = ("component", "loadComponent", "Component", "element", "render")
_LEADS_ON = (*_SHOWS, "components", "lazy", "children", "loadChildren")
_JSX = ("jsx_element", "jsx_self_closing_element")
_PATH = re.compile(r"path['\"]?\s*:")
_COMPONENT = re.compile(r"(?:omponent|element|children|Children|lazy)['\"]?\s*:")
_BELOW = Template(("*",))  # ends the path of a route that frames others

_Path = list[Term]


def may_hold_routes(outline: Outline) -> bool:
    letters = outline.source.letters
    if "path" in letters and _PATH.search(letters) and _COMPONENT.search(letters):
        return True
    return _imports_router(outline) or "@NgModule" in letters


def _imports_router(outline: Outline) -> bool:
    return not outline.specifiers.isdisjoint(_ROUTERS)


class RouteReader:
    """Adds a file's pages, and how its tables nest, to its views."""

    def __init__(self, outline: Outline, terms: Terms, found: Views) -> None:
        self._outline, self._source, self._terms = outline, outline.source, terms
        self._found = found
        self._may_join = _imports_router(outline)  # an array of names may then join tables
        self._scopes = {
            it.name.start_byte if type(it) is LazySite else it.start: it.scope
            for it in outline.mentions
        }
        self._done: set[int] = set()  # the syntax of routes that were read with their parent

    def read(self) -> None:
        for module, decorator, options in directives.classes_in(self._outline):
            if decorator == "NgModule":
                self._module(module, options)
        held_by = {
            bare(value): definition
            for definition in self._outline.definitions
            if len(definition.values) == 1 and (held := definition.values[0]) and not held.steps
            if (value := held.expression)
        }
        starts = [it.start_byte for it in held_by if it.type in ("array", "object")]
        for node in _nodes_around(self._source.root, sorted(starts + self._uses_of_routers())):
            if node.id in self._done:
                continue
            if node.type in ("call_expression", "new_expression"):
                self._call(node)
            elif node.type in _JSX and self._is_route_tag(node):
                self._tag(Table(self._scope(_tag_name(node)).owner.key, is_top=True), [], node)
            elif node.type in ("array", "object") and (holder := held_by.get(node)):
                is_known = self._has_router_type(holder)
                if is_known or self._is_table(node):
                    self._routes(Table(holder.key, is_known=is_known), [], node)

    def _uses_of_routers(self) -> list[int]:
        names = self._outline.top.names.items()
        own = {name for name, it in names if it.imported and it.imported.specifier in _ROUTERS}
        sites = (it for it in self._outline.mentions if own and type(it) is DottedSite)
        return [it.start for it in sites if it.text.partition(".")[0] in own]

    def _new_key(self) -> str:
        return f"@{len(self._done)}"

    def _has_router_type(self, holder: Definition) -> bool:
        written = holder.annotation.what if holder.annotation else None
        names = _nodes(written) if isinstance(written, Node) else ()
        origins = (self._outline.top.find(self._source.start(it, 80), TYPE) for it in names)
        return any(it and it.imported in _ROUTE_TYPES for it in origins)

    def _is_table(self, node: Node) -> bool:
        entries = [entries_of(item, self._source) for item in items_of(node)]
        if any("path" in it and not it.keys().isdisjoint(_LEADS_ON) for it in entries):
            return True
        return self._may_join and not any(entries)

    def _module(self, module: Definition, options: dict[str, Node]) -> None:
        table = Table(module.key)
        if "bootstrap" in options:
            self._found.nestings.append(Nesting(None, [], table))
        for item in items_of(options.get("imports")):
            callee = imported_as(field(item, "function"), self._outline)
            if callee == Imported("@angular/router", "RouterModule.forChild"):
                inner = Table(self._new_key(), is_known=True)
                self._found.nestings.append(Nesting(table, [], inner))
                self._done.add(item.id)
                self._routes(inner, [], next(iter(arguments_of(item)), None))
            elif item.type == "identifier":
                self._routes(table, [], item)

    def _call(self, call: Node) -> None:
        written = field(call, "function") or field(call, "constructor")
        callee = imported_as(written, self._outline)
        first = next(iter(arguments_of(call)), None)
        if callee is None or written is None:
            return
        if callee in _TAKE_ROUTES:
            self._routes(None, [], first)
        elif callee in _TAKE_OPTIONS:
            self._routes(None, [], entries_of(first, self._source).get("routes"))
        elif callee.specifier in _REACT and callee.name == "useRoutes":
            self._routes(Table(self._scope(written).owner.key, is_top=True), [], first)
        elif callee.specifier in _TANSTACK:
            self._tanstack(callee.name, call, first)

    def _tanstack(self, maker: str, call: Node, first: Node | None) -> None:
        """The variable that holds a route stands for its component and its loader alike."""
        holder = self._scope(call).owner
        if holder.kind != "variable":
            return
        itself, options = self._terms.names.defined(holder), entries_of(first, self._source)
        if maker in ("createFileRoute", "createLazyFileRoute") and (
            id := self._source.string(first)
        ):
            steps = id.split("/")
            shown = (it.removesuffix("_") for it in steps if not it.startswith(("_", "(")))
            path: _Path = [Template(("/".join(shown),))]
            self._page(None, path + [_BELOW] * steps[-1].startswith("_"), itself, call)
        elif maker in ("createRootRoute", "createRootRouteWithContext"):
            self._found.nestings.append(Nesting(None, [], Table(holder.key)))
            self._page(None, [_BELOW], itself, call)
        elif maker == "createRoute" and (getter := options.get("getParentRoute")):
            parent = Table("", self._term(field(getter, "body") or getter))
            path = [Template(("./", self._term(options["path"])))] if "path" in options else []
            self._found.nestings.append(Nesting(parent, path, Table(holder.key)))
            self._page(Table(holder.key, is_known=True), [] if path else [_BELOW], itself, call)

    def _routes(self, table: Table | None, path: _Path, node: Node | None) -> None:
        if node is not None and bare(node).type == "array":
            self._done.add(bare(node).id)
        for item in items_of(node):
            if item.type == "object":
                self._done.add(item.id)
                self._route(table, path, item)
            elif item.type == "array":
                self._routes(table, path, item)
            elif item.type in ("identifier", "shorthand_property_identifier", "member_expression"):
                self._found.nestings.append(Nesting(table, path, Table("", self._term(item))))

    def _route(self, table: Table | None, path: _Path, node: Node) -> None:
        options = entries_of(node, self._source)
        path = [*path, self._term(options["path"])] if "path" in options else path
        shown = [options[name] for name in _SHOWS if name in options]
        shown += entries_of(options.get("components"), self._source).values()
        components = [term for it in shown for term in self._components(it)]
        if "lazy" in options:
            components.append(self._loaded(options["lazy"], "Component"))
        is_frame = bool(items_of(options.get("children"))) or "loadChildren" in options
        for component in components:
            self._page(table, path + [_BELOW] * is_frame, component, node)
        self._routes(table, path, options.get("children"))
        if "loadChildren" in options:
            for child in self._components(options["loadChildren"]):
                self._found.nestings.append(Nesting(table, path, Table("", child)))

    def _tag(self, table: Table, path: _Path, node: Node) -> None:
        """React Router's `<Route>`."""
        self._done.add(node.id)
        options = {}
        for attribute in (field(node, "open_tag") or node).children_by_field_name("attribute"):
            if len(pair := children_of(attribute)) == 2:
                inner = children_of(pair[1]) if pair[1].type == "jsx_expression" else []
                options[self._source.of(pair[0])] = next(iter(inner), pair[1])
        path = [*path, self._term(options["path"])] if "path" in options else path
        children = [it for it in children_of(node) if it.type in (*_JSX, "jsx_expression")]
        routes = [it for child in children for it in self._route_tags(child)]
        shown = [options[name] for name in _SHOWS if name in options]
        for written in shown or ([] if routes else children):
            for component in self._components(written):
                self._page(table, path + [_BELOW] * bool(routes), component, node)
        for route in routes:
            self._tag(table, path, route)

    def _route_tags(self, node: Node) -> Iterator[Node]:
        """The outermost `<Route>` elements in some syntax."""
        waiting = [node]
        while waiting:
            node = waiting.pop()
            if node.type in _JSX and self._is_route_tag(node):
                yield node
            else:
                waiting += reversed(node.named_children)

    def _is_route_tag(self, node: Node) -> bool:
        found = imported_as(_tag_name(node), self._outline)
        return found is not None and found.specifier in _REACT and found.name == "Route"

    def _page(self, table: Table | None, path: _Path, component: Term, node: Node) -> None:
        if component is None:
            return
        lines = self._source.line(node), self._source.end_line(node)
        self._found.pages.append(Page(table, path, component, *lines))
        match path[-1:]:  # below `a/*`, the component may have routes of its own
            case [Template([str(last)]) as term] if last.endswith("*") and term is not _BELOW:
                above: _Path = [*path[:-1], Template((last.rstrip("*"),))]
                self._found.nestings.append(Nesting(table, above, Table("", component)))

    def _components(self, node: Node) -> list[Term]:
        """What a route shows: a name, what a function loads, or the components in an element."""
        node = bare(node)
        if node.type in ("identifier", "shorthand_property_identifier", "member_expression"):
            return [self._term(node)]
        if loaded := self._loaded(node, "default"):
            return [loaded]
        found, waiting = [], [node]
        while waiting:
            node = waiting.pop()
            if node.type in _JSX and not self._source.start(name := _tag_name(node), 1).islower():
                found.append(self._term(name))
            waiting += (it for it in node.named_children if it.type != "jsx_attribute")
        return found

    def _loaded(self, node: Node, default: str) -> Term:
        """The export that `() => import("x")` or `() => import("x").then(m => m.A)` gives."""
        body = field(node, "body") if node.type in FUNCTIONS else None
        if body is not None and body.type == "statement_block":
            statements = children_of(body)
            is_plain = len(statements) == 1 and statements[0].type == "return_statement"
            body = next(iter(children_of(statements[0])), None) if is_plain else None
        call, name = body and bare(body), default
        if call and (then := field(call, "function")) and then.type == "member_expression":
            picked = next((field(it, "body") for it in arguments_of(call)), None)
            member = picked and field(picked, "property")
            call, name = field(then, "object"), self._source.of(member) if member else ""
        callee = call and field(call, "function")
        if not (call and name and callee and callee.type == "import"):
            return None
        specifier = self._source.string(next(iter(arguments_of(call)), None))
        return Imported(specifier, name) if specifier else None

    def _scope(self, node: Node) -> Scope:
        return self._scopes.get(node.start_byte, self._outline.top)

    def _term(self, node: Node) -> Term:
        if (text := self._source.string(node)) is not None:
            return Template((text,))
        return self._terms.expression(node, self._scope(node))


def _tag_name(element: Node) -> Node:
    return field(field(element, "open_tag") or element, "name") or element


def _nodes_around(root: Node, offsets: list[int]) -> Iterator[Node]:
    """Those that hold one of the sorted offsets, in source order."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if bisect_left(offsets, node.start_byte) < bisect_left(offsets, node.end_byte):
            yield node
            waiting += reversed(node.named_children)


def _nodes(root: Node) -> Iterator[Node]:
    """In source order."""
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.named_children)
