"""Which folder holds the code of a service. Internal."""

import posixpath
from collections.abc import Iterator

from msgspec.msgpack import decode
from msgspec.structs import replace

from recon_tasks.languages import Lookups
from recon_tasks.languages.deployment.manifests import Build, Manifest
from recon_tasks.languages.kit.services import ROOT, Built, Noted

_NO_CODE = (".yaml", ".yml", ".md", ".sh", ".bash", ".json", ".toml", ".html", "file")
_FOR_IMAGES = (
    "docker", "dockerfiles", "compose", "container", "containers", "build", "deploy", "deployment",
    "deployments", "infra", "ops",
)  # fmt: skip
_USUAL = ("", "src", "services", "apps", "cmd", "packages")  # what holds a folder for each service


def of_dockerfile(path: str, lookups: Lookups) -> Noted | None:
    """A folder with a Dockerfile is a service of its name. The root has no name."""
    folder = _project(posixpath.dirname(path))
    if folder == ROOT or _is_for_images(folder) or not _has_code(lookups, folder):
        return None
    return Noted(built=[Built(posixpath.basename(folder), folder, is_stated=False)])


def of_manifest(path: str, body: bytes, lookups: Lookups) -> Noted:
    manifest, here = decode(body, type=Manifest), posixpath.dirname(path)
    noted, stated, contexts = manifest.noted, dict[str, str](), dict[str, str]()
    for build in manifest.builds:
        folder, context = _built_from(lookups, here, build)
        stated[build.name], contexts[build.name] = folder, context
        if folder and build.image and "$" not in build.image:
            noted.built.append(Built(build.image, folder, is_stated=True))
    for position, it in enumerate(noted.deployed):
        folder = stated.get(it.name, "")
        named = () if folder else (one for name in it.images for one in _named(here, name))
        found = (_built_with(lookups, one) for one in named if _has_code(lookups, one))
        likely = next(found, contexts.get(it.name, ""))
        noted.deployed[position] = replace(it, folder=folder, likely=likely)
    return noted


def _built_from(lookups: Lookups, here: str, build: Build) -> tuple[str, str]:
    """The folder that a build states, or else the one to take if the service's name leads to none.

    Services that share a context have their Dockerfiles beside their code, or in a `docker/`.
    """
    context = posixpath.normpath(posixpath.join(here, build.context))
    if "$" in build.dockerfile or not _has_code(lookups, context):
        return "", ""
    inner, name = posixpath.split(posixpath.normpath(build.dockerfile))
    if not inner or inner.startswith(("..", "/")):
        is_one_of_several = context == ROOT and name not in (".", "Dockerfile", "Containerfile")
        return ("", context) if is_one_of_several else (_project(context), "")
    if _is_for_images(inner):
        return "", _project(context)
    folder = posixpath.normpath(posixpath.join(context, inner))
    return _project(folder) if _has_code(lookups, folder) else "", ""


def _built_with(lookups: Lookups, folder: str) -> str:
    """A package beside a Dockerfile often has the image's name, and is only a part of its code."""
    around = posixpath.dirname(folder)
    is_package = lookups.exists(f"{folder}/__init__.py")
    is_part = is_package and not lookups.exists(f"{folder}/Dockerfile")
    if is_part and lookups.exists(posixpath.join(around, "Dockerfile")):
        return _project(around)
    return folder


def _project(folder: str) -> str:
    """The folder itself, or that around a `src`, which has the tests too."""
    return (folder.removesuffix("/src") if folder != "src" else "") or ROOT


def _is_for_images(folder: str) -> bool:
    return any(name in _FOR_IMAGES or name.startswith(".") for name in folder.split("/"))


def _named(folder: str, name: str) -> Iterator[str]:
    """The folders of this name around a manifest, the nearest first."""
    while True:
        if posixpath.basename(folder) == name and not _is_for_images(folder):
            yield folder
        yield from (posixpath.join(folder, usual, name) for usual in _USUAL)
        if not folder:
            return
        folder = posixpath.dirname(folder)


def _has_code(lookups: Lookups, folder: str) -> bool:
    if folder == ROOT:
        return True
    if not lookups.is_folder(folder):
        return False
    return any(not path.endswith(_NO_CODE) for path in lookups.files_below(folder))
