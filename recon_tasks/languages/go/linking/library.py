"""What is known of types outside the project, whose source recon does not read. Internal."""

from collections.abc import Sequence

from recon_tasks.languages.go.imports import unversioned
from recon_tasks.languages.go.linking.signatures import spelled
from recon_tasks.languages.go.terms import Basic, Func, Library, Map, Pointer, Slice, Term

MAX_NAME = 200

_RETURNING = {
    "net/http": {"ServeMux": "NewServeMux", "Request": "NewRequest NewRequestWithContext"},
    "github.com/gin-gonic/gin": {
        "Engine": "New Default",
        "RouterGroup": "Engine.Group RouterGroup.Group IRouter.Group",
        "IRoutes": " ".join(
            f"{owner}.{name}"
            for owner in ("Engine", "RouterGroup", "IRouter", "IRoutes")
            for name in ("Use", "Handle", "Any", "GET", "POST", "PUT", "PATCH", "DELETE")
        ),
    },
    "github.com/labstack/echo": {"Echo": "New", "Group": "Echo.Group Group.Group"},
    "github.com/go-chi/chi": {
        "Mux": "NewRouter NewMux",
        "Router": "Mux.With Mux.Route Mux.Group Router.With Router.Route Router.Group",
    },
    "github.com/gorilla/mux": {
        "Router": "NewRouter Router.StrictSlash Route.Subrouter",
        "Route": " ".join(
            f"{owner}.{name}"
            for owner in ("Router", "Route")
            for name in (
                "NewRoute", "Path", "PathPrefix", "Methods", "Name", "Host", "Schemes", "Headers",
                "Queries", "Handle", "HandleFunc", "Handler", "HandlerFunc",
            )
        ),
    },
    "gorm.io/gorm": {"DB": "Open"},
    "github.com/jinzhu/gorm": {"DB": "Open"},
}  # fmt: skip
_RESULTS = {
    (path, function): result
    for path, results in _RETURNING.items()
    for result, functions in results.items()
    for function in functions.split()
}
_LIKE_THE_FIRST = {
    "slices": "Clone Compact CompactFunc Concat Delete DeleteFunc Insert Clip Grow Replace",
    "maps": "Clone",
    "cmp": "Or",
}


_READ, _WRITE, _CLOSE = "Read([]uint8)(int,error)", "Write([]uint8)(int,error)", "Close()(error)"
_SEEK, _LOCKS = "Seek(int64,int)(int64,error)", "Lock()() Unlock()()"
_METHODS = {
    "error": "Error()(string)",
    "any": "",
    "fmt.Stringer": "String()(string)",
    "io.Reader": _READ,
    "io.Writer": _WRITE,
    "io.Closer": _CLOSE,
    "io.Seeker": _SEEK,
    "io.ReaderAt": "ReadAt([]uint8,int64)(int,error)",
    "io.WriterTo": "WriteTo(io.Writer)(int64,error)",
    "io.ReadCloser": f"{_READ} {_CLOSE}",
    "io.WriteCloser": f"{_WRITE} {_CLOSE}",
    "io.ReadWriter": f"{_READ} {_WRITE}",
    "io.ReadSeeker": f"{_READ} {_SEEK}",
    "io.ReadWriteCloser": f"{_READ} {_WRITE} {_CLOSE}",
    "net/http.Handler": "ServeHTTP(net/http.ResponseWriter,*net/http.Request)()",
    "sort.Interface": "Len()(int) Less(int,int)(bool) Swap(int,int)()",
    "sync.Locker": _LOCKS,
    "sync.Mutex": _LOCKS,
    "sync.RWMutex": f"{_LOCKS} RLock()() RUnlock()()",
}


def methods_of(embedded: Term) -> list[tuple[str, str]]:
    """The name and signature of each method that embedding a type from outside gives.

    Where they are not known, one entry stands for all, which only the same type gives.
    """
    name = spelled(embedded)
    listed = _METHODS.get(embedded.name if type(embedded) is Basic else name)
    if listed is None:
        return [(name, name)]
    return [(it.partition("(")[0], it) for it in listed.split()]


def member(owner: Library, name: str) -> Library | None:
    is_short = len(owner.name) < MAX_NAME
    return Library(owner.path, f"{owner.name}.{name}", owner.arguments) if is_short else None


def is_named(thing: Library) -> bool:
    """Whether it has a name in its library, and is not just what some call returned."""
    return "(" not in thing.name


def underlying(type_: Library) -> Term:
    is_iterator = type_.path == "iter" and type_.name in ("Seq", "Seq2")
    return Func((Func(type_.arguments, ()),), ()) if is_iterator else type_


def is_generic(function: Library) -> bool:
    """Whether `result` needs the underlying type of the first argument."""
    return function.path in _LIKE_THE_FIRST


def result(function: Library, first: Term, underlying_first: Term) -> Term:
    """The type of the first result of a call, given that of the first argument."""
    path, name = function.path, function.name
    if known := _RESULTS.get((unversioned(path), name)):
        return Pointer(Library(path, known))
    if is_generic(function) and name in _LIKE_THE_FIRST[path].split():
        return first
    match path, name, underlying_first:
        case "sync/atomic", "Pointer.Load" | "Pointer.Swap", _ if function.arguments:
            return Pointer(function.arguments[0])
        case "maps" | "slices", "Values", Map(_, element) | Slice(element):
            return _iterator([element])
        case "maps", "Keys", Map(key):
            return _iterator([key])
        case "slices", "Backward" | "All", Slice(element):
            return _iterator([None, element])
        case "slices", "Collect" | "Sorted" | "SortedFunc", Func([Func([element])]):
            return Slice(element)
    return Library(path, f"{name}()")


def _iterator(types: Sequence[Term]) -> Term:
    return Func((Func(tuple(types), ()),), ())
