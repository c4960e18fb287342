"""The services that a project is deployed as, and which one a host names. Internal.

Compose files, Kubernetes manifests and Dockerfiles each leave notes on what they know. A `System`
puts those together, for the matching of requests and for the architecture.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.msgpack import Decoder, encode
from xxhash import xxh3_64_hexdigest

from recon_tasks.model import SERVICES

ROOT = "."


class Deployed(Struct, array_like=True, frozen=True):
    """A service of a Compose file, or a workload of Kubernetes."""

    name: str
    images: tuple[str, ...] = ()  # the names that what it runs may be built under
    hosts: tuple[str, ...] = ()  # its other names in the network
    labels: tuple[str, ...] = ()  # each as `key=value`
    addresses: tuple[tuple[str, str], ...] = ()  # a variable, and the `host_key` in its value
    maps: tuple[str, ...] = ()  # the names of the ConfigMaps that give it more of those
    folder: str = ""  # of its code, if the file says so
    likely: str = ""  # a folder to take if no image's is known


class Built(Struct, array_like=True, frozen=True):
    """The folder that an image is built from."""

    image: str
    folder: str
    is_stated: bool  # and not only the name of a Dockerfile's folder


class Noted(Struct, array_like=True):
    """What one file says."""

    deployed: list[Deployed] = []
    built: list[Built] = []
    selectors: list[tuple[str, tuple[str, ...]]] = []  # a Service's name, and the labels it picks
    maps: list[tuple[str, tuple[tuple[str, str], ...]]] = []  # a ConfigMap's name and addresses

    def note(self) -> tuple[str, bytes]:
        return SERVICES, encode(self)


class Unit(NamedTuple):
    """A folder of code with all the services that run it, or a service that has no code here."""

    folder: str
    names: list[str]
    files: set[str]  # that declare it
    addresses: set[tuple[str, str]]


_decode = Decoder(Noted).decode


def host_key(host: str) -> str:
    """`users`, `users:80` and `users.shop.svc` give the same. A hash, as no value may be stored."""
    name = host.partition(":")[0].partition(".")[0].lower()
    return xxh3_64_hexdigest(name.encode(errors="replace"))


class System:
    def __init__(self, notes: Iterable[tuple[str, bytes]]) -> None:
        """`notes` are those on SERVICES, each with its file, sorted."""
        files = [(path, _decode(value)) for path, value in notes]
        self._units: dict[tuple[str, str], Unit] = {}
        self._hosts: dict[str, list[Unit]] = {}
        self._add_deployed(files)
        self._add_built([(path, image) for path, noted in files for image in noted.built])

    def _add_deployed(self, files: Sequence[tuple[str, Noted]]) -> None:
        built: dict[str, list[Built]] = {}
        maps: dict[str, set[tuple[str, str]]] = {}
        selectors: dict[str, list[tuple[str, tuple[str, ...]]]] = {}  # by their first label
        for _, noted in files:
            for image in noted.built:
                built.setdefault(image.image, []).append(image)
            for name, addresses in noted.maps:
                maps.setdefault(name, set()).update(addresses)
            for name, labels in noted.selectors:
                selectors.setdefault(labels[0], []).append((name, labels))
        deployed = [(path, it, _folder(it, built)) for path, one in files for it in one.deployed]
        folders: dict[str, set[str]] = {}
        for _, it, folder in deployed:
            folders.setdefault(it.name, set()).update([folder] if folder else ())
        for path, it, folder in deployed:
            # An override or a patch names a service, and leaves its image to another file.
            if not folder and len(folders[it.name]) == 1:
                (folder,) = folders[it.name]
            picking = (each for label in it.labels for each in selectors.get(label, ()))
            picked = [name for name, labels in picking if {*labels} <= {*it.labels}]
            unit = self._add(path, it.name, folder, (*it.hosts, *picked))
            unit.addresses.update(it.addresses, *(maps.get(name, ()) for name in it.maps))

    def _add_built(self, images: Sequence[tuple[str, Built]]) -> None:
        """Those that no manifest deploys. One inside a deployed service's folder is its tool."""
        stated = {image.folder for _, image in images if image.is_stated}
        named = {name for unit in self._units.values() if unit.folder for name in unit.names}
        further = [
            (path, image)
            for path, image in images
            if image.image not in named and (image.is_stated or image.folder not in stated)
            if not (around := self.owner(f"{image.folder}/"))
            or around.folder == ROOT != image.folder
        ]
        for path, image in further:
            self._add(path, image.image, image.folder, ())

    def _add(self, path: str, name: str, folder: str, hosts: Sequence[str]) -> Unit:
        key = folder, "" if folder else name
        unit = self._units.setdefault(key, Unit(folder, [], set(), set()))
        unit.names.extend([name] * (name not in unit.names))
        unit.files.add(path)
        for host in (name, *hosts):
            known = self._hosts.setdefault(host_key(host), [])
            known += [unit] * all(it is not unit for it in known)
        return unit

    @property
    def units(self) -> list[Unit]:
        return list(self._units.values())

    def owner(self, path: str) -> Unit | None:
        """The innermost one whose folder holds a file."""
        while path != ROOT:
            path = path.rpartition("/")[0] or ROOT
            if unit := self._units.get((path, "")):
                return unit
        return None

    def named(self, key: str, asker: Unit | None) -> Unit | None:
        """The one that a `host_key` names. Of several, the one that is declared with `asker`."""
        found = self._hosts.get(key, [])
        if len(found) > 1 and asker:
            found = [it for it in found if it.files & asker.files]
        return found[0] if len(found) == 1 else None

    def reached(self, path: str, hosts: Sequence[str]) -> Unit | None:
        """Where a request from a file goes, by the first of `Request.hosts` that is known."""
        asker = self.owner(path)
        for host in hosts:
            if not host.startswith("$"):
                return self.named(host_key(host), asker)
            if asker and (keys := {key for name, key in asker.addresses if name == host[1:]}):
                found = [it for key in keys if (it := self.named(key, asker))]
                return found[0] if found and all(it is found[0] for it in found) else None
        return None


def _folder(it: Deployed, built: dict[str, list[Built]]) -> str:
    if it.folder:
        return it.folder
    for name in it.images:
        images = built.get(name, ())
        folders = {one.folder for one in images if one.is_stated} or {one.folder for one in images}
        if len(folders) == 1:
            return folders.pop()
    return it.likely
