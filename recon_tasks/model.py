"""The graph as plain data. Internal: plug-ins import these from `recon_tasks.languages`.

Records that a build makes by the hundred thousand are named tuples, which cost a third of a
frozen dataclass to create and cross process boundaries cheaply.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, NotRequired, TypedDict

FORMAT = 1
"""The version of `.ste/state/` and of `recon export`."""

SEPARATOR = "::"
"""Parts a path from a name in an id: `app/models.py::User.save`."""

UNKNOWN = "{?}"
"""Stands for a part of a URL path that can't be known statically."""

PAGE = "page"
"""The kind of entry point that a front end's router shows. Its name is its path."""

RPC = "RPC"
"""The method of an endpoint that a `.proto` file declares."""

SERVICES = "services"
"""The topic of the notes that manifests and Dockerfiles leave."""

NODE_KINDS = (
    "module", "class", "function", "method", "variable",
    "endpoint", "document", "section", "env_var", "external",
)  # fmt: skip
EDGE_KINDS = (
    "contains", "imports", "calls", "inherits", "overrides", "decorated_by",
    "uses", "handled_by", "relates_to", "reads_env", "requests",
)  # fmt: skip


class Field(TypedDict):
    """A field of an entity."""

    name: str
    type: str
    inherited_from: NotRequired[str]  # the id of the class that declares it


class Relation(TypedDict):
    """A field that leads to another entity."""

    field: str
    target: str  # an id, or the name as written where it does not resolve
    multiplicity: str  # one_to_one, many_to_one, one_to_many or many_to_many


class Entity(TypedDict):
    """What a class adds when it is a data model."""

    framework: str
    table: str | None
    fields: list[Field]
    relations: list[Relation]


class Parameter(TypedDict):
    """A parameter of an endpoint."""

    name: str
    location: str  # path, query, header, cookie or body
    type: str


class Details(TypedDict, total=False):
    """What only some nodes have. `recon export` and the slices show each key as it is."""

    # Definitions
    decorators: list[str]  # names as written, without arguments
    raises: list[str]  # names of the errors that the body raises itself
    entity: Entity
    test_task: str  # of a class of tests, the task of the build that runs it
    # Endpoints
    method: str  # upper case, ANY or RPC
    path: str  # whole, from `/`
    framework: str
    handler: str | None  # an id
    parameters: list[Parameter]
    required_parameters: list[str]  # names, of those outside the path; only if there are any
    request_models: list[str]  # ids
    response_models: list[str]  # ids
    guards: list[str]  # ids, or names as written where they do not resolve
    # Externals
    package: str  # the top-level package, as it is imported
    origin: str  # stdlib or third_party


class Node(NamedTuple):
    """A thing in the graph. Externals and environment variables have no file.

    Well-known tags: `test` (any node in test code), `test_case` (what a test runner collects),
    `fixture`, `async`, `property`, `static`, `classmethod`, `abstract`.
    """

    id: str
    kind: str
    name: str
    qualname: str
    file: str | None = None
    line: int | None = None
    end_line: int | None = None
    parent: str | None = None  # gives the `contains` edge
    signature: str = ""
    docstring: str = ""
    tags: tuple[str, ...] = ()
    details: Details | None = None


class Edge(NamedTuple):
    """A proven relation between two nodes, with its lines in the source's file.

    Well-known tags: `type_only`, `deferred` and `optional` on imports; `queued` and
    `implicit` on calls.
    """

    source: str
    target: str
    kind: str
    lines: tuple[int, ...]
    tags: tuple[str, ...] = ()


class Unresolved(NamedTuple):
    """A call, import or base whose target can't be shown, kept under its name."""

    source: str
    kind: str  # the kind that the edge would have
    name: str  # for a call, the last name alone: `save` for `row.save()`
    lines: tuple[int, ...]


class Request(NamedTuple):
    """An HTTP call in client code. recon links it to the one endpoint that matches."""

    source: str
    method: str  # upper case
    path: str  # with UNKNOWN for each computed part; at the start, for the server's address
    line: int
    through: Sequence[str] = ()  # internal: topics of the notes that may rewrite it on its way
    hosts: Sequence[
        str
    ] = ()  # the server's name, or `$NAME` for a variable; the first known counts


class Put(NamedTuple):
    """Half of a step: this file puts a function, a class or its instance into a named place."""

    place: str
    source: str  # the id of the code that does so
    line: int
    target: str  # the id of the function or class
    member: str = ""  # for an instance, the method that runs when it is itself called
    passed: bool = False  # as an argument, so that it is there only during this call
    or_subclass: bool = False  # the class is only declared, so an override may run instead
    within: str = ""  # the keys of the containers around it: see `languages/kit/channels.py`


class Flow(NamedTuple):
    """Whatever is in the place `origin` goes on into `place`."""

    place: str
    source: str
    line: int
    origin: str
    passed: bool = False  # as for a `Put`
    within: str = ""  # as for a `Put`
    taken: str = ""  # the keys under which it is taken out of what `origin` holds


class Call(NamedTuple):
    """The other half: this file calls whatever is in a place, or a method of it."""

    place: str
    source: str
    line: int
    member: str = ""  # the method's name; with a `*` at its end, all that start so
    via: str = "callback"  # how answers name the step, such as `signal` or `queued`
    taken: str = ""  # as for a `Flow`


Half = Put | Flow | Call

MEMBER = "@"
"""Starts a key of a half that is a member of an object: see `languages/kit/channels.py`."""


def members_in(keys: str) -> list[str]:
    return [key[1:] for key in keys.split() if key[0] == MEMBER] if MEMBER in keys else []


class EntryPoint(NamedTuple):
    """A way into the program other than an endpoint."""

    kind: str  # script, main, command, management_command, task or page
    name: str  # what a user types or a queue calls it
    target: str  # the id of the function, or of the module for a `__main__` block
    line: int  # in the file that declares it; for a `__main__` block, the block's lines
    end_line: int


class Problem(NamedTuple):
    """Something wrong with one file. The build goes on."""

    file: str
    line: int
    message: str


class Facts(NamedTuple):
    """What extraction learns from one file's bytes. It holds no path.

    Values are anything that MessagePack holds; tuples come back as lists.
    """

    declarations: dict[str, Any]  # what other files may look up: no lines, no docstrings
    body: Any  # what only this file's own `link` reads
    problems: Sequence[tuple[int, str]] = ()  # line and message
    skipped: str = ""  # why the file is left out on purpose, such as "minified"


class Links(NamedTuple):
    """One file's part of the graph.

    Edges start at this file's nodes. Repeats of one edge are merged: the lines are joined, and
    the tags are kept only if every repeat has some. List edges in source order, and list among
    the nodes each external and environment variable that an edge names.
    """

    nodes: Sequence[Node] = ()
    edges: Sequence[Edge] = ()
    unresolved: Sequence[Unresolved] = ()
    requests: Sequence[Request] = ()
    entry_points: Sequence[EntryPoint] = ()
    notes: Sequence[tuple[str, Any]] = ()  # topic and value, for any file's `compose`; no lines
    pending: Any = None  # if not None, it is handed to this file's `compose`
    halves: Sequence[Half] = ()  # their sources are this file's nodes


SliceId = tuple[str, str]
"""A slice's type and id."""


class Outline(NamedTuple):
    """What the store must know of a slice before it is rendered."""

    type: str
    id: str
    summary: dict[str, Any] | None  # its index entry; None adds references to another's outline
    references: Sequence[SliceId]


def node_id(path: str, name: str) -> str:
    """The id of the definition `name` (dotted, if nested) in the file at `path`."""
    return f"{path}{SEPARATOR}{name}"


def path_of(id: str) -> str:
    """The file in an id. For a node that has no file, the whole id."""
    return id.partition(SEPARATOR)[0]


def is_rpc(id: str) -> bool:
    """Whether it is the id of an RPC's endpoint."""
    return f"{SEPARATOR}{RPC} /" in id


def external(ecosystem: str, qualname: str, package: str, *, stdlib: bool) -> Node:
    """The node for a module or definition outside the project."""
    details = Details(package=package, origin="stdlib" if stdlib else "third_party")
    name = qualname if qualname == package else qualname.rpartition(".")[2]
    return Node(f"external:{ecosystem}:{qualname}", "external", name, qualname, details=details)


def env_var(name: str) -> Node:
    """The node for an environment variable."""
    return Node(f"env:{name}", "env_var", name, name)
