"""The services that a project is deployed as, and which calls which. Internal."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from recon_tasks.knowledge.profiles import Profile
from recon_tasks.model import path_of

if TYPE_CHECKING:
    from recon_tasks.languages.kit.services import System, Unit

ADDRESS = "address"
CALL_KINDS = {"grpc": "gRPC", "http": "HTTP", ADDRESS: "has its address"}
"""How prose names each kind."""


class Service(NamedTuple):
    name: str
    folder: str  # `.` for the root; empty if its code is not here, as a database's is not
    languages: tuple[str, ...]  # the main one first
    also: tuple[str, ...]  # the other services that run the same folder


class ServiceCall(NamedTuple):
    source: str
    target: str
    kinds: tuple[str, ...]  # grpc and http; or address, if only a manifest shows it


def services_of(
    manifests: Sequence[Profile], product: Sequence[Profile], language: Callable[[Profile], str]
) -> tuple[tuple[Service, ...], tuple[ServiceCall, ...]]:
    """Sorted. There are none unless the product is one of several services."""
    if not manifests:
        return (), ()
    from recon_tasks.languages.kit.services import System

    system = System((it.path, it.services) for it in manifests)
    owners = {module.path: unit for module in product if (unit := system.owner(module.path))}
    languages: dict[str, Counter[str]] = {}
    for module in product:
        if unit := owners.get(module.path):
            languages.setdefault(unit.folder, Counter())[language(module)] += 1
    own = [unit for unit in system.units if unit.folder in languages]
    files = {path for unit in own for path in unit.files}
    given = [(it, to) for it in own for _, key in it.addresses if (to := system.named(key, it))]
    needed = {id(unit) for _, unit in given}
    others = (it for it in system.units if it.folder not in languages)
    units = own + [it for it in others if id(it) in needed or it.files & files]
    if len(units) < 2:
        return (), ()
    namesakes = Counter(map(_name, units))
    services = {
        id(unit): Service(
            _name(unit) + f" ({unit.folder})" * bool(unit.folder and namesakes[_name(unit)] > 1),
            unit.folder,
            _ranked(languages.get(unit.folder, Counter())),
            tuple(sorted({*unit.names} - {_name(unit)})),
        )
        for unit in units
    }
    kinds: dict[tuple[str, str], set[str]] = {}
    for source, target, kind in (*_calls(system, product), *((*it, ADDRESS) for it in given)):
        if source is not target and id(target) in services:
            kinds.setdefault((services[id(source)].name, services[id(target)].name), set()).add(
                kind
            )
    calls = (ServiceCall(*ends, tuple(sorted(it - {ADDRESS} or it))) for ends, it in kinds.items())
    return tuple(sorted(services.values())), tuple(sorted(calls))


def _name(unit: "Unit") -> str:
    own = unit.folder.rpartition("/")[2]
    return own if own in unit.names else unit.names[0]


def _ranked(counts: Counter[str]) -> tuple[str, ...]:
    """Contracts and scripts say nothing of what a service is written in, if there is more."""
    main = counts.keys() - {"protobuf", "shell"} or counts.keys() - {"protobuf"}
    return tuple(sorted(main, key=lambda it: (-counts[it], it)))


def _calls(system: "System", product: Sequence[Profile]) -> Iterator[tuple["Unit", "Unit", str]]:
    """An RPC that several services answer, as a health check is, leads to none of them."""
    servers: dict[str, dict[str, Unit]] = {}
    for module in product:
        for endpoint, path in module.servers:
            if unit := system.owner(path):
                servers.setdefault(endpoint, {})[unit.folder] = unit
    for module in product:
        if source := (module.requests or module.rpcs) and system.owner(module.path):
            for target in filter(None, map(system.owner, module.requests)):
                yield source, target, "http"
            for found in (servers.get(endpoint, {}) for endpoint in module.rpcs):
                yield from ((source, it, "grpc") for it in found.values() if len(found) == 1)


def with_servers(product: Sequence[Profile]) -> list[Profile]:
    """The same modules, whose `requests` also have the one file that answers each of their RPCs."""
    files: dict[str, set[str]] = {}
    for module in product:
        for endpoint, path in module.servers:
            files.setdefault(endpoint, set()).add(path)

    def reached(endpoint: str) -> str:
        return min(files[endpoint]) if len(files.get(endpoint, ())) == 1 else path_of(endpoint)

    return [
        it._replace(requests=(*it.requests, *map(reached, it.rpcs))) if it.rpcs else it
        for it in product
    ]
