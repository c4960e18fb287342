"""`graph/architecture.yaml`: the architecture without its counts, one entry a line. Internal."""

from collections.abc import Iterable
from typing import Any

from recon_tasks.knowledge.architecture import Architecture, Landmark, upward_of
from recon_tasks.knowledge.dependencies import Cycle
from recon_tasks.slices.writer import Inline, to_yaml


def render_architecture(it: Architecture) -> bytes:
    upward = set(upward_of(it))
    return to_yaml(
        {
            "domain": "graph",
            "type": "architecture",
            "name": it.name,
            "purpose": it.purpose,
            "languages": it.languages,
            "frameworks": it.frameworks,
            "libraries": list(it.libraries),
            **_services(it),
            "packages": [_entry(id=p.id, purpose=p.purpose) for p in it.packages],
            "layers": list(it.layers),
            "dependencies": [
                _entry(source=d.source, target=d.target, kind=d.kind, upward=d in upward)
                for d in it.dependencies
            ],
            "package_cycles": _cycles(it.package_cycles),
            "cycles": _cycles(it.cycles),
            "most_imported": _landmarks(it.most_imported),
            "most_inherited": _landmarks(it.most_inherited),
            "entry_points": [  # endpoints have an index of their own
                _entry(id=entry.id, kind=entry.kind, name=entry.name, target=entry.target)
                for entry in it.entry_points
                if entry.kind != "endpoint"
            ],
            "aside": [Inline(aside._asdict()) for aside in it.aside],
        }
    )


def _services(it: Architecture) -> dict[str, list[Inline]]:
    services = [_entry(**service._asdict()) for service in it.services]
    calls = [_entry(**call._asdict()) for call in it.service_calls]
    return {"services": services, "service_calls": calls} if services else {}


def _entry(**values: Any) -> Inline:
    return Inline((key, value) for key, value in values.items() if value)


def _cycles(cycles: Iterable[Cycle]) -> list[dict[str, Any]]:
    return [{"kind": it.kind, "example": it.example, "members": list(it.members)} for it in cycles]


def _landmarks(landmarks: Iterable[Landmark]) -> list[Inline]:
    return [_entry(id=landmark.id, purpose=landmark.purpose) for landmark in landmarks]
