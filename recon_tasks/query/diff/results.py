"""What `recon diff` answers. Internal: import the classes from `recon_tasks`."""

from typing import Literal, NamedTuple

from recon_tasks.query.rules.breaches import Breach
from recon_tasks.query.trace.impact import Impact


class Difference(NamedTuple):
    """One thing about a node that changed. `old` is None if it is new, `new` if it is gone."""

    aspect: str  # such as id, signature, field or handler, or the kind of an edge
    old: str | None
    new: str | None


class NodeChange(NamedTuple):
    """A symbol, endpoint or entity as it is now, or as it was if it is removed."""

    change: Literal["added", "removed", "moved", "modified"]
    id: str
    kind: str
    name: str
    file: str
    line: int
    signature: str
    differences: tuple[Difference, ...]


class DependencyChange(NamedTuple):
    """A package that began or ceased to import another."""

    change: Literal["added", "removed"]
    source: str
    target: str


class NewCycle(NamedTuple):
    """Modules or packages that all import each other now, and did not all do so before."""

    kind: str  # the weakest kind of import that it takes: import_time, deferred or type_only
    members: tuple[str, ...]
    joined: tuple[str, ...]  # the members that are new to it


class BrokenReference(NamedTuple):
    """Code that still names something that is gone."""

    source: str
    kind: str
    target: str  # the id that it led to, or for a new import the name as written
    file: str
    lines: tuple[int, ...]


class ApiBreak(NamedTuple):
    """A change to an endpoint that its clients, or those who guard it, must know of."""

    aspect: str  # a route, response_field or guard that is gone, or a new required_parameter
    subject: str  # the field's path, the guard or the parameter
    id: str  # of the endpoint
    name: str
    file: str
    line: int


class Diff(NamedTuple):
    """What a change did to the graph. Each list is sorted."""

    old: str  # a commit; for a folder of clones, `FOLDER@COMMIT` of each, with commas
    new: str | None  # a commit, or None for the work tree
    broken: tuple[BrokenReference, ...]
    cycles: tuple[NewCycle, ...]
    endpoints: tuple[NodeChange, ...]
    entities: tuple[NodeChange, ...]
    dependencies: tuple[DependencyChange, ...]
    symbols: tuple[NodeChange, ...]
    api: tuple[ApiBreak, ...] = ()
    rules: tuple[Breach, ...] = ()  # in a review: the breaches that are neither old nor known
    impact: Impact | None = None  # in a review of the work tree
