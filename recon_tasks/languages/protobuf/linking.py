"""The nodes and edges of a `.proto` file. Internal.

Every copy of a file has its definitions, but only the first has the entities and endpoints, which
use the others' definitions. Which copy is first shows only in the notes, so `compose` does it all.
"""

from collections.abc import Iterator

from msgspec.msgpack import decode

from recon_tasks.languages import Links, Lookups, Node, external, node_id
from recon_tasks.languages.kit import rpc
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.nearness import nearest
from recon_tasks.languages.protobuf.parsing import PUBLIC, TYPE, Block, Member, Proto, qualified
from recon_tasks.model import RPC, Details, Entity, Field, Relation


def link(path: str, body: bytes) -> Links:
    part, file = Builder(path), decode(body, type=Proto)
    stem = path.removesuffix(".proto")
    part.define("", "module", stem.rpartition("/")[2], stem.replace("/", "."), 1, file.lines)
    for block in file.blocks:
        if block.keyword == "service":
            methods = tuple(it.name for it in block.members)
            name = qualified(file.package, block.name)
            part.notes.append(rpc.declaration_note(rpc.Declared(name, methods, (*file.options,))))
        elif block.keyword == "message":
            part.notes.append((_topic(path, file, block), True))
    return part.links()._replace(pending=body)


def compose(path: str, body: bytes, lookups: Lookups) -> Links:
    linking = _Linking(path, decode(body, type=Proto), lookups)
    for block in linking.file.blocks:
        linking.define(block)
    return linking.part.links()


def _topic(path: str, file: Proto, message: Block) -> str:
    """Without a package, only files of one name are copies."""
    return f"proto message {file.package or path.rpartition('/')[2]} {message.name}"


class _Linking:
    def __init__(self, path: str, file: Proto, lookups: Lookups) -> None:
        self.part, self.file, self._lookups = Builder(path), file, lookups
        self._visible = [path]
        for name, line in file.imports:
            if found := self._imported(path, name):
                self.part.edge(path, "imports", found, line)
                self._see(found)
            else:
                package = name.rpartition("/")[0] or name
                node = external("protobuf", name, package, stdlib=package == "google/protobuf")
                self.part.edge(path, "imports", self.part.add(node), line)

    def _imported(self, path: str, name: str) -> str | None:
        """The compiler's roots are not known. Of the files that end so, the nearest is taken."""
        named = self._lookups.named(name.rpartition("/")[2])
        fitting = [it for it in named if f"/{it}".endswith(f"/{name}") and it != path]
        return rpc.first(nearest(path, fitting)) if fitting else None

    def _see(self, path: str) -> None:
        waiting = [path]
        for each in waiting:
            if each not in self._visible:
                self._visible.append(each)
                passed_on = self._lookups.declared(each, PUBLIC) or ()
                waiting += filter(None, (self._imported(each, name) for name in passed_on))

    def _type(self, block: Block, name: str) -> tuple[str, str] | None:
        """The id and keyword of what a name means, from the innermost scope outward."""
        scopes = [] if name[0] == "." else qualified(self.file.package, block.name).split(".")
        for end in range(len(scopes), -1, -1):
            key = TYPE + qualified(*scopes[:end], name.lstrip("."))
            for path in self._visible:
                if found := self._lookups.declared(path, key):
                    return node_id(path, found[0]), found[1]
        return None

    def define(self, block: Block) -> None:
        part, qualname = self.part, qualified(self.file.package, block.name)
        outer, _, name = block.name.rpartition(".")
        where = block.line, block.end_line, part.id(outer)
        tags = () if block.keyword == "message" else (block.keyword,)
        id = part.define(block.name, "class", name, qualname, *where, "", block.docstring, tags)
        is_service = block.keyword == "service"
        for it in block.members:
            member = part.define(
                f"{block.name}.{it.name}",
                "method" if is_service else "variable",
                it.name,
                f"{qualname}.{it.name}",
                it.line,
                it.end_line,
                id,
                ": " * bool(it.written and not is_service) + it.written,
                it.docstring,
            )
            for found in filter(None, (self._type(block, name) for name in it.types)):
                part.edge(member, "uses", found[0], it.line)
            if is_service:
                self._add_endpoint(block, it)
        if block.keyword == "message":
            self._add_entity(block)

    def _add_entity(self, block: Block) -> None:
        part, id = self.part, self.part.id(block.name)
        copies = [path for path, _ in self._lookups.notes(_topic(part.path, self.file, block))]
        if rpc.first(copies) == part.path:
            fields = [Field(name=it.name, type=it.written) for it in block.members]
            relations = list(self._relations(block))
            entity = Entity(framework="protobuf", table=None, fields=fields, relations=relations)
            part.describe(id, {"entity": entity})
        else:
            part.tag(id, "copy")

    def _relations(self, block: Block) -> Iterator[Relation]:
        for it in block.members:
            target, keyword = self._type(block, it.types[0]) or ("", "")
            if keyword == "message":
                self.part.edge(self.part.id(block.name), "relates_to", target, it.line)
                many = "many" if it.written.startswith(("repeated ", "map<")) else "one"
                yield Relation(field=it.name, target=target, multiplicity=f"one_to_{many}")

    def _add_endpoint(self, block: Block, method: Member) -> None:
        part, service = self.part, qualified(self.file.package, block.name)
        copies = rpc.copies(self._lookups, service, method.name)
        if rpc.first(copies) != part.path:
            return
        handlers = rpc.handlers(self._lookups, service, method.name)
        takes, gives = ([it[0]] if (it := self._type(block, name)) else [] for name in method.types)
        name = rpc.endpoint_name(service, method.name)
        details = Details(
            method=RPC,
            path=name.partition(" ")[2],
            framework="grpc",
            handler=handlers[0] if len(handlers) == 1 else None,
            parameters=[],
            request_models=takes,
            response_models=gives,
            guards=[],
        )
        where = part.path, method.line, method.end_line, part.path
        id = part.add(
            Node(part.id(name), "endpoint", name, name, *where, "", method.docstring, (), details)
        )
        for handler in handlers:
            part.edge(id, "handled_by", handler, method.line)
        declarations = (node_id(it, f"{block.name}.{method.name}") for it in copies)
        for used in (*takes, *gives, *declarations):
            part.edge(id, "uses", used, method.line)
