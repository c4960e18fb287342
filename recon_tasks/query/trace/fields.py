"""What a change to a field of a data model reaches. Internal.

A *carrier* is a class whose objects hold the field: its own, a subclass, or a schema that nests
one. A *holder* is code that mentions a carrier. The change goes on from a holder only if that
names the field, or builds an object that needs it. An ORM's relation loads nothing until it is
used, so it makes holders of its users, and no carrier of its class.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from recon_tasks.knowledge.conventions import conventions_of
from recon_tasks.model import Edge, Entity, Node
from recon_tasks.query.trace.hops import Hop, servers
from recon_tasks.query.trace.namings import Namings, is_letter, occurrences
from recon_tasks.query.trace.steps import Step
from recon_tasks.store.graph.view import Graph

_KEYWORD_END = re.compile(r"(__\w+)?[=:]")
_RELATING = ("uses", "relates_to")
_PLAIN_DECORATORS = ("property", "staticmethod", "classmethod", ".setter", ".atomic", ".display")


class Fields:
    """Make one for each walk. Afterwards `holders` has those at which the change stopped."""

    def __init__(self, graph: Graph, root: str) -> None:
        self._graph = graph
        self.namings = Namings(graph, root)
        self._texts: dict[str, str] = {}
        self._known_users: dict[str, list[tuple[Node, Edge]]] = {}
        self._known_schemas: dict[tuple[str, tuple[int, ...]], list[Node]] = {}
        self.holders: dict[str, Step] = {}

    def is_field(self, node: Node) -> bool:
        owner = self._graph.node(node.parent) if node.kind == "variable" and node.parent else None
        entity = _entity(owner)
        if not entity or entity["framework"] == "enum":
            return False
        names = (
            *(it["name"] for it in entity["fields"]),
            *(it["field"] for it in entity["relations"]),
        )
        return node.name in names

    def minds_start(self, node: Node) -> bool:
        """Whether `is_start` may change what `narrowed` and `by_name` give."""
        if node.kind == "method":
            return node.name in conventions_of(node.id).describers
        return self.is_field(node)

    def narrowed(self, node: Node, hops: Iterable[Hop], *, is_start: bool) -> Iterable[Hop]:
        """`hops`, without those by which a member of a model would stand for all of it."""
        if is_start and self.is_field(node):  # the class itself names it in an index
            return (it for it in hops if it.id != node.parent)
        model = self._graph.node(node.parent or "") if node.kind == "method" else None
        if not (model and (entity := _entity(model))):
            return hops
        is_table, conventions = self._is_table(model), conventions_of(node.id)
        if is_table and node.name in conventions.describers and not is_start:
            return (it for it in hops if it.via not in ("member", "hook"))
        if is_table:
            may_be_hook = conventions.is_called_by_mapper(node, entity["framework"])
        else:
            may_be_hook = not any(self.namings.in_templates(node))
        decorators = (it.target for it in self._graph.edges_from(node.id, "decorated_by"))
        if may_be_hook or any(not it.endswith(_PLAIN_DECORATORS) for it in decorators):
            return hops
        return (it for it in hops if it.via != "hook")

    def by_name(self, node: Node, *, is_start: bool) -> Iterator[Hop]:
        """To the users that only name it: templates, and for a table's member untyped code."""
        yield from self.namings.in_templates(node)
        is_named = node.kind == "method" or (is_start and self.is_field(node))
        if is_named and self._table_of(node) and not conventions_of(node.id).is_implicit(node):
            yield from self.namings.in_code(node)

    def _table_of(self, member: Node) -> Node | None:
        owner = self._graph.node(member.parent) if member.parent else None
        return owner if owner and self._is_table(owner) else None

    def reached(self, start: Step) -> Iterator[tuple[Step, bool]]:
        """What a field reaches other than by its own edges, and whether the change goes on."""
        field, graph = start.node, self._graph
        if not (model := graph.node(field.parent or "")):
            return
        is_needed = conventions_of(field.id).is_required(field, self._text(field))
        carriers, seen = [(start.to(model, "member"), True)], {model.id}
        for carrier, is_own in carriers:
            yield carrier, False
            for endpoint in self._endpoints.get(carrier.node.id, ()):
                details = endpoint.details or {}
                if self._is_among(carrier.node, details.get("request_models", ())):
                    yield carrier.to(endpoint, "takes"), True
                elif self._is_among(carrier.node, details.get("response_models", ())):
                    yield carrier.to(endpoint, "returns"), True
                for hop in servers(graph, endpoint.id):
                    if server := graph.node(hop.id):
                        yield carrier.to(server, hop.via), True
            if carrier.node.id not in self._known_users:
                self._known_users[carrier.node.id] = list(self._users(carrier.node))
            for user, edge in self._known_users[carrier.node.id]:
                step = carrier.to(user, edge.kind, edge.lines)
                if nested := self._carrier(step, edge, field.name):
                    if nested.id not in seen:
                        seen.add(nested.id)
                        is_heir = is_own and edge.kind == "inherits"
                        carriers.append((step._replace(node=nested), is_heir))
                elif is_own and is_needed and edge.kind == "calls":
                    yield step, True
                else:
                    yield from self._held(step._replace(certain=False), field.name, carrier.node)
                    for schema in self._mirrors(step, field.name) if is_own else ():
                        if schema.id not in seen:
                            seen.add(schema.id)
                            carriers.append((step.to(schema, "mirrors"), False))

    @cached_property
    def _endpoints(self) -> dict[str, list[Node]]:
        """By each model that they take or return."""
        found: dict[str, list[Node]] = {}
        for endpoint in self._graph.endpoints():
            details = endpoint.details or {}
            for id in {*details.get("request_models", ()), *details.get("response_models", ())}:
                found.setdefault(id, []).append(endpoint)
        return found

    def _is_among(self, carrier: Node, models: Sequence[str]) -> bool:
        """An ORM's object is never sent as it is: a serializer decides which fields go."""
        entity, mappers = _entity(carrier), conventions_of(carrier.id).mappers
        return carrier.id in models and not (entity and entity["framework"] in mappers)

    def _mirrors(self, step: Step, name: str) -> Iterator[Node]:
        """The schemas with a field of a column's name that code pairs with the column's table."""
        graph, table = self._graph, step.previous and step.previous.node
        if not (table and self._is_table(table)) or "test" in step.node.tags:
            return
        if (key := (step.node.id, step.lines)) not in self._known_schemas:
            edges = graph.edges_from(step.node.id)
            beside = (it.target for it in edges if set(it.lines).intersection(step.lines))
            near = filter(None, map(graph.node, (step.node.parent or "", *beside)))
            self._known_schemas[key] = [it for it in near if _entity(it) and not self._is_table(it)]
        for schema in self._known_schemas[key]:
            if any(it["name"] == name for it in (schema.details or {})["entity"]["fields"]):
                yield schema

    def across_relations(self, node: Node, hops: Iterable[Hop]) -> Iterable[Hop]:
        """A table that relates to `node` is only listed. The change goes on where that is used."""
        return self._across_relations(node, hops) if self._is_table(node) else hops

    def _across_relations(self, node: Node, hops: Iterable[Hop]) -> Iterator[Hop]:
        for hop in hops:
            other = self._graph.node(hop.id) if hop.via in _RELATING else None
            if not other or not self._is_table(other):
                yield hop
                continue
            yield hop._replace(via="relates_to")
            for relation in (other.details or {})["entity"]["relations"]:
                if relation["target"] == node.id:
                    edges = self._graph.edges_to(f"{other.id}.{relation['field']}", "uses")
                    yield from (Hop(it.source, "relation", it.lines) for it in edges)

    def _users(self, carrier: Node) -> Iterator[tuple[Node, Edge]]:
        """An edge in the body of a class starts at the class, yet belongs to one attribute."""
        for edge in self._graph.edges_to(carrier.id):
            user = self._graph.node(edge.source)
            if not user or edge.kind not in ("inherits", "uses", "calls"):
                continue
            details = user.details or {}
            if carrier.id in (
                *details.get("request_models", ()),
                *details.get("response_models", ()),
            ):
                continue  # an endpoint that takes or returns it
            is_body = user.kind == "class" and edge.kind != "inherits"
            members = self._graph.file(user.file or "").members.get(user.id, []) if is_body else []
            attributes = [
                it
                for it in members
                if it.kind == "variable"
                and any((it.line or 0) <= line <= (it.end_line or 0) for line in edge.lines)
            ]
            yield from ((it, edge) for it in attributes or [user])

    def _carrier(self, step: Step, edge: Edge, name: str) -> Node | None:
        """The class that the edge makes a carrier."""
        user = step.node
        if edge.kind == "inherits":
            return user
        if _entity(user):
            return None if self._is_table(user) else user
        if user.kind != "variable":
            return None
        owner = self._outermost(user)
        if owner is user or self._is_table(owner):
            return None
        if user.parent == owner.id:
            return owner if _entity(owner) else None
        # An inner class names the model of a serializer or form, which may take only some fields.
        text = self._text(owner)
        is_left_out = conventions_of(owner.id).lists_its_fields(text) and not _has_word(text, name)
        return None if is_left_out else owner

    def _held(self, step: Step, name: str, carrier: Node) -> Iterator[tuple[Step, bool]]:
        """A row is never compared or sent whole, as a schema's object may be."""
        node, is_row = step.node, self._is_table(carrier)
        owner = self._outermost(node) if node.kind == "variable" else node
        if _entity(node):  # it only relates to a carrier
            yield step, False
        elif node.kind == "module" or (owner is not node and _entity(owner)):
            for edge in self._graph.edges_to(node.id, "uses"):  # of a relation
                if (user := self._graph.node(edge.source)) and user.kind in ("function", "method"):
                    yield from self._held(step.to(user, "uses", edge.lines), name, carrier)
            if not (is_row and "test" in node.tags):
                yield step, False
        elif self._names(node, name, is_row=is_row):
            yield step._replace(via="names"), True
        elif "test" in node.tags:
            if not is_row:
                yield step, True
        elif self._is_view_of(owner, step):
            yield step._replace(node=owner), True
        else:
            if node.kind != "variable":
                self.holders.setdefault(node.id, step)
            yield step, False
            for edge in () if is_row else self._graph.edges_to(node.id, "handled_by"):
                endpoint = self._graph.node(edge.source)
                if endpoint and not (endpoint.details or {}).get("response_models"):
                    yield step.to(endpoint, "handled_by", edge.lines), True

    def _names(self, node: Node, name: str, *, is_row: bool) -> bool:
        """Whether it has `name` as an attribute, a keyword or a string.

        An edge of that name rules a row out. It may still lead to a schema that carries the field.
        """
        if name not in (text := self._text(node)):
            return False
        inner = self._graph.file(node.file or "").members.get(node.id, [])
        methods = [(it.line or 0, it.end_line or 0) for it in inner if it.kind == "method"]
        return any(
            name in code
            and _is_written(code, name)
            and not any(first <= line <= last for first, last in methods)  # each is a holder itself
            and not (is_row and self.namings.is_linked(node.id, line, name))
            for line, code in enumerate(text.split("\n"), node.line or 1)
        )

    def _is_view_of(self, owner: Node, step: Step) -> bool:
        """Whether a class hands a schema to a library, as by `serializer_class`."""
        schema = step.previous and step.previous.node
        is_setting = step.node.kind == "variable" and owner.kind == "class"
        return bool(is_setting and schema and not self._is_table(schema))

    def _is_table(self, node: Node) -> bool:
        if not (entity := _entity(node)):
            return False
        return bool(entity["table"]) or entity["framework"] in conventions_of(node.id).mappers

    def _outermost(self, node: Node) -> Node:
        """The outermost class around a variable, or else itself."""
        while node.parent and (parent := self._graph.node(node.parent)) and parent.kind == "class":
            node = parent
        return node

    def _text(self, node: Node) -> str:
        if node.id not in self._texts:
            first, lines = node.line or 1, self.namings.lines(node.file or "")
            self._texts[node.id] = "\n".join(lines[first - 1 : node.end_line or first])
        return self._texts[node.id]


def _has_word(text: str, name: str) -> bool:
    starts = occurrences(text, name)
    return any(not (is_letter(text, at - 1) or is_letter(text, at + len(name))) for at in starts)


def _is_written(code: str, name: str) -> bool:
    """Whether a line has `name` as an attribute, a string or a keyword, or starts with it."""
    for start in occurrences(code, name):
        before, end = code[:start], start + len(name)
        is_whole = not is_letter(code, end)
        if (
            (before.endswith((".", '"', "'", "-")) and (is_whole or code.startswith("__", end)))
            or (not is_letter(code, start - 1) and _KEYWORD_END.match(code, end))
            or (is_whole and not before.strip())
        ):
            return True
    return False


def _entity(node: Node | None) -> Entity | None:
    return (node.details or {}).get("entity") if node else None
