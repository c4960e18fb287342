"""The language plug-in protocol, which is public, and the built-in languages, which are not.

A language turns bytes into facts and facts into nodes and edges. It may not touch the disk or
SQL, and it sees other files only through `Lookups`.
"""

from recon_tasks.languages.kit.conventions import Conventions
from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.protocol import Language
from recon_tasks.model import (
    UNKNOWN,
    Details,
    Edge,
    EntryPoint,
    Facts,
    Links,
    Node,
    Request,
    Unresolved,
    env_var,
    external,
    node_id,
)

__all__ = [
    "UNKNOWN",
    "Conventions",
    "Details",
    "Edge",
    "EntryPoint",
    "Facts",
    "Language",
    "Links",
    "Lookups",
    "Node",
    "Request",
    "Unresolved",
    "env_var",
    "external",
    "node_id",
]
