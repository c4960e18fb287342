"""What a Compose file, a Kubernetes manifest or Skaffold's settings say of services. Internal.

Of an environment variable's value, only a hash of the host in it is kept. What is not valid YAML,
such as a Helm template, says nothing, and is no problem: it may not be meant as a manifest.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml
from msgspec import Struct
from msgspec.msgpack import encode

from recon_tasks.languages.kit.services import Deployed, Noted, host_key

_WORKLOADS = (
    "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob", "Pod", "Rollout",
)  # fmt: skip
_KINDS = "|".join((*_WORKLOADS, "Service", "ConfigMap", "Config"))
_WANTED = re.compile(rf"""(?m)^(?:services:|kind:\s*["']?(?:{_KINDS})\b)""")
_MAX_DEPTH = 60
_MAX_VISITS = 200_000  # aliases can make a small file stand for a huge one
_NAME = re.compile(r"\w[\w.-]{0,252}")
_DEFAULT = re.compile(r"\$\{\w+:?-([^{}$]*)\}")
_HOST = r"([a-zA-Z][\w-]*)(?:\.[\w-]+\.svc[\w.]*|\.[\w-]+)?"
_ADDRESS = re.compile(rf"[\w:+]+:///?(?:[^/@]*@)?{_HOST}(?:[:/?].*)?|{_HOST}:(?:\d+|\$.*)(?:/.*)?")
_ADDRESS_NAME = re.compile(r"(?i)(?:HOST|HOSTNAME|ADDR|ADDRESS|SERVER|ENDPOINT|URL|URI)$")

Value = yaml.Node | None


class Build(Struct, array_like=True):
    """Its paths are as they are written."""

    name: str  # of a Compose service, or "" in Skaffold's settings
    image: str
    context: str
    dockerfile: str


class Manifest(Struct, array_like=True):
    noted: Noted
    builds: list[Build]


class _TooLarge(Exception):
    pass


def read_file(content: bytes) -> bytes | None:
    reading = _Reading()
    for text in re.split(r"(?m)^---(?=\s)", content.decode("utf-8-sig", "replace")):
        try:
            if _WANTED.search(text):
                reading.add(_document(text))
        except (yaml.YAMLError, RecursionError, _TooLarge):
            continue
    found = reading.manifest
    return None if found == _Reading().manifest else encode(found)


def _document(text: str) -> Value:
    """Nodes, not objects: nothing is constructed, and any tag will do."""
    loader, depth = getattr(yaml, "CBaseLoader", yaml.BaseLoader), 0
    for event in yaml.parse(text, loader):  # composing recurses in C, where nothing would stop it
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH:
            raise _TooLarge
    node: Value = yaml.compose(text, loader)
    return node


def _text(node: Value) -> str:
    """A scalar, with the default of each `${NAME:-default}`."""
    return _DEFAULT.sub(r"\1", node.value) if isinstance(node, yaml.ScalarNode) else ""


def _names(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(it for it in texts if _NAME.fullmatch(it)))


def _image_names(image: str, service: str) -> Iterator[str]:
    """`ghcr.io/acme/users:1` gives `users`; `acme/shop-users` the name of its service too."""
    last = image.partition("@")[0].rpartition("/")[2]
    yield last.partition(":")[0]
    if "$" in last or re.search(rf"(?:^|[-_:]){re.escape(service)}(?:$|[-_:])", last):
        yield service


def _addresses(variables: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    found = []
    for name, value in variables:
        if address := _ADDRESS.fullmatch(value):
            found.append((name, host_key(address[1] or address[2])))
        elif _ADDRESS_NAME.search(name) and re.fullmatch(_HOST, value):
            found.append((name, host_key(value)))
    return tuple(found)


class _Reading:
    def __init__(self) -> None:
        self.manifest = Manifest(Noted(), [])
        self._visits = 0

    def _items(self, node: Value, kind: type = yaml.SequenceNode) -> list[Any]:
        items = node.value if node and isinstance(node, kind) else []
        self._visits += len(items)
        if self._visits > _MAX_VISITS:
            raise _TooLarge
        return items

    def _entries(self, node: Value) -> dict[str, yaml.Node]:
        merged: dict[str, yaml.Node] = {}
        own: dict[str, yaml.Node] = {}
        for key, value in self._items(node, yaml.MappingNode):
            if _text(key) == "<<":
                for other in self._items(value) or [value]:
                    merged = self._entries(other) | merged
            else:
                own[_text(key)] = value
        return merged | own

    def _at(self, node: Value, *keys: str) -> Value:
        for key in keys:
            node = self._entries(node).get(key)
        return node

    def _word(self, node: Value, *keys: str) -> str:
        return _text(self._at(node, *keys))

    def _pairs(self, node: Value) -> list[tuple[str, str]]:
        """Of a mapping, or of a list of `key=value`."""
        listed = [_text(item).partition("=")[::2] for item in self._items(node)]
        return listed + [(key, _text(value)) for key, value in self._entries(node).items()]

    def _labels(self, node: Value) -> tuple[str, ...]:
        return tuple(f"{key}={value}" for key, value in self._pairs(node))

    def add(self, document: Value) -> None:
        top, noted = self._entries(document), self.manifest.noted
        kind, name = _text(top.get("kind")), self._word(document, "metadata", "name")
        if "apiVersion" not in top:
            for name, service in self._entries(top.get("services")).items():
                self._add_service(name, self._entries(service))
        elif _text(top["apiVersion"]).startswith("skaffold/"):
            for artifact in self._items(self._at(document, "build", "artifacts")):
                image = next(_image_names(self._word(artifact, "image"), ""))
                context = self._word(artifact, "context")
                dockerfile = self._word(artifact, "docker", "dockerfile")
                self.manifest.builds.append(Build("", image, context, dockerfile))
        elif not _NAME.fullmatch(name):
            return
        elif kind == "ConfigMap":
            if addresses := _addresses(self._pairs(top.get("data"))):
                noted.maps.append((name, addresses))
        elif kind == "Service" and not _text(top["apiVersion"]).startswith("serving.knative"):
            if labels := self._labels(self._at(document, "spec", "selector")):
                noted.selectors.append((name, labels))
        elif kind in (*_WORKLOADS, "Service"):
            job = self._at(document, "spec", "jobTemplate") or document
            self._add_pod(name, document if kind == "Pod" else self._at(job, "spec", "template"))

    def _add_service(self, name: str, keys: dict[str, yaml.Node]) -> None:
        # Other tools have a key `services` too.
        is_compose = not {"image", "build", "environment", "extends"}.isdisjoint(keys)
        if not (is_compose and _NAME.fullmatch(name)):
            return
        image = _text(keys.get("image"))
        networks = self._entries(keys.get("networks")).values()
        aliases = [alias for it in networks for alias in self._items(self._at(it, "aliases"))]
        hosts = map(_text, (keys.get("container_name"), keys.get("hostname"), *aliases))
        images = _names([*_image_names(image, name), *[name] * ("build" in keys)])
        addresses = _addresses(self._pairs(keys.get("environment")))
        self.manifest.noted.deployed.append(Deployed(name, images, _names(hosts), (), addresses))
        if build := keys.get("build"):
            context = _text(self._at(build, "context") or build)
            dockerfile = self._word(build, "dockerfile")
            own = next(_image_names(image, name))
            self.manifest.builds.append(Build(name, own, context, dockerfile))

    def _add_pod(self, name: str, pod: Value) -> None:
        containers = self._items(self._at(pod, "spec", "containers"))
        images = (one for it in containers for one in _image_names(self._word(it, "image"), name))
        variables = [one for it in containers for one in self._items(self._at(it, "env"))]
        sources = [one for it in containers for one in self._items(self._at(it, "envFrom"))]
        maps = [self._word(it, "configMapRef", "name") for it in sources]
        values = [(self._word(it, "name"), self._word(it, "value")) for it in variables]
        labels = self._labels(self._at(pod, "metadata", "labels"))
        self.manifest.noted.deployed.append(
            Deployed(name, _names(images), (), labels, _addresses(values), _names(maps))
        )
