"""Compose files, Kubernetes manifests and Dockerfiles: which services there are. Internal.

They give no nodes and get no slice, only notes for `kit/services.py`. A manifest may have any
name, so every YAML file is claimed, and only those with a manifest's keys are parsed.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from recon_tasks.languages import Facts, Language, Links, Lookups

_KEYS = (b"services:", b"apiVersion:")


class Deployment(Language):
    name = "deployment"
    version = "1"
    files: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("*.yaml", "*.yml"), "yaml"),
        **dict.fromkeys(("Dockerfile", "Containerfile"), "dockerfile"),
    }
    distributions = ("PyYAML",)
    sifts = True

    def extract(self, content: bytes, dialect: str) -> Facts:
        if dialect == "dockerfile":
            return Facts({}, True)
        lines = b"\n" + content.removeprefix(b"\xef\xbb\xbf")
        if not any(b"\n" + key in lines for key in _KEYS):
            return Facts({}, None)
        from recon_tasks.languages.deployment.manifests import read_file

        return Facts({}, read_file(content))

    def link(self, path: str, body: Any, lookups: Lookups) -> Links:
        if body is None or ".devcontainer/" in path:  # that runs an editor, not the product
            return Links()
        from recon_tasks.languages.deployment.folders import of_dockerfile, of_manifest

        noted = of_dockerfile(path, lookups) if body is True else of_manifest(path, body, lookups)
        return Links(notes=[noted.note()] if noted else ())
