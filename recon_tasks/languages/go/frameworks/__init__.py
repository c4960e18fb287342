"""What rests on a library's rules, or on the notes of other files. Internal.

A framework is one module on the protocol of `kit/framework.py`, and reads a `linking.file.File`.
`File.cues` says what can cue it.
"""

from recon_tasks.languages.go.linking.file import ANY, CLIENTS, PATHS, STRUCTS, TYPES, File
from recon_tasks.languages.kit.framework import Frameworks

FRAMEWORKS: Frameworks[File] = Frameworks(
    __name__,
    {
        "grpc": f"{CLIENTS} {STRUCTS}",
        "interfaces": TYPES,
        "routes": "net/http github.com/gin-gonic/gin github.com/labstack/echo"
        " github.com/go-chi/chi github.com/gorilla/mux",
        "cobra": "github.com/spf13/cobra",
        "gorm": STRUCTS,
        "clients": f"net/http net/http/httptest {PATHS}",
        "callbacks": ANY,
    },
    endpoints="routes",
)
