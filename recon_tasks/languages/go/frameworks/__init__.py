"""What rests on a library's rules, or on the notes of other files. Internal.

A framework is one module on the protocol of `kit/framework.py`, and reads a `linking.file.File`.
`File.cues` says what can cue it.
"""

from recon_tasks.languages.go.linking.file import CLIENTS, STRUCTS, File
from recon_tasks.languages.kit.framework import Frameworks

FRAMEWORKS: Frameworks[File] = Frameworks(
    __name__,
    {
        "grpc": f"{CLIENTS} {STRUCTS}",
    },
    endpoints="routes",
)
