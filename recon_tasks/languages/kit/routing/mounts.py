"""Routers, and where they are mounted. Internal.

`link` sees one file, so it notes each mount under the key of the router that is mounted.
`compose` follows those notes up to an application. A changed prefix therefore redoes only the
files that declare something below it. Command groups nest in the same way.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import Literal

from msgspec import Struct
from msgspec.msgpack import Decoder, encode
from msgspec.structs import replace

from recon_tasks.languages.lookups import Lookups
from recon_tasks.model import UNKNOWN

MAX_PLACES = 100
MAX_NESTING = 60
MAX_STEPS = 20_000


class Role(IntEnum):
    """Where a router is if nothing mounts it."""

    APP = 0  # at the root
    ROUTER = 1  # at the root too, unless something is mounted that can't be identified
    FRAGMENT = 2  # at an unknown place
    UNSURE = 3  # the same, and as an alias it is no router unless some file gives it one
    PARAMETER = 4  # nowhere, since only a mount would show that it is a router


class Needs(Struct, array_like=True, frozen=True):
    """What a route, or each route below a router, asks of a request."""

    guards: tuple[str, ...] = ()
    parameters: tuple[tuple[str, str, str], ...] = ()  # no location: the path if it is there
    models: tuple[str, ...] = ()
    required: tuple[str, ...] = ()  # names of parameters

    def __add__(self, other: "Needs") -> "Needs":
        return Needs(
            tuple(dict.fromkeys(self.guards + other.guards)),
            tuple(dict.fromkeys(self.parameters + other.parameters)),
            tuple(dict.fromkeys(self.models + other.models)),
            tuple(dict.fromkeys(self.required + other.required)),
        )


NOTHING = Needs()


class Router(Struct, array_like=True, frozen=True):
    """Anything that routes are added to: an application, a blueprint, a list of URL patterns."""

    key: str
    family: str  # of routers that can be mounted in each other
    role: Role
    prefixes: tuple[str, ...] = ("",)  # any one of them
    needs: Needs = NOTHING
    is_alias: bool = False  # a parameter or a function's result, which stands for other routers
    is_test: bool = False
    subclass: str = ""  # the id of the constructor that may set more than its call shows


class Mount(Struct, array_like=True, frozen=True):
    parent: Router | None  # None for the root of all URLs
    prefix: str = ""
    needs: Needs = NOTHING
    replaces_prefix: bool = False  # the router's own
    is_alias: bool = False  # the parent is the router itself, under another name
    is_test: bool = False
    namespace: tuple[str, ...] = ()  # for the names of the routes below: any one of these


class Place(Struct, frozen=True):
    """One way from the root to a router."""

    prefixes: tuple[str, ...] = ()
    needs: Needs = NOTHING
    is_mounted: bool = True
    namespaces: tuple[tuple[str, ...], ...] = ()


Note = tuple[str, bytes]

_Topic = Literal["mounts", "values", "settings"]
"""Of a router: where it is mounted, what an alias stands for, and what a subclass sets."""

_decode_mount = Decoder(Mount).decode


def mount_topic(child: Router) -> str:
    return f"mounts of {child.family} {child.key}"


def mount_note(child: Router, mount: Mount) -> Note:
    return mount_topic(child), encode(mount)


def alias_notes(alias: Router, router: Router, *, is_test: bool) -> list[Note]:
    """`router` is passed as the parameter, or returned as the result, that `alias` names."""
    forward = f"values of {alias.family} {alias.key}", encode(Mount(router, is_test=is_test))
    return [forward, mount_note(router, Mount(alias, is_alias=True, is_test=is_test))]


def subclass_note(family: str, constructor: str, settings: Mount) -> Note:
    return f"settings of {family} {constructor}", encode(settings)


def unidentified(family: str) -> Router:
    """Stands for whatever a mount names that can't be read."""
    return Router(UNKNOWN, family, Role.FRAGMENT)


class Mounts:
    """Follows the notes, for one file's `compose`."""

    def __init__(
        self, lookups: Lookups, other_keys: Callable[[str], Iterable[str]] = lambda key: ()
    ) -> None:
        """The notes on the `other_keys` of an alias hold for it too."""
        self._lookups, self._other_keys = lookups, other_keys
        self._known: dict[Router, list[Place]] = {}
        self._open: list[Router] = []
        self._lowest = 0  # the earliest of the open routers that a cycle came back to
        self._steps = 0

    def _notes(self, kind: _Topic, router: Router) -> list[Mount]:
        """How a test mounts a router says nothing of where the program does."""
        keys = router.key, *(self._other_keys(router.key) if router.is_alias else ())
        notes = (
            it for key in keys for it in self._lookups.notes(f"{kind} of {router.family} {key}")
        )
        mounts = [_decode_mount(value) for _, value in notes]
        return [mount for mount in mounts if router.is_test or not mount.is_test]

    def _follow(self, kind: _Topic, router: Router) -> Iterator[Mount]:
        seen, waiting = {router.key}, [router]
        while waiting:
            for mount in self._notes(kind, waiting.pop()):
                parent = mount.parent
                if parent and (mount.is_alias or (kind == "values" and parent.is_alias)):
                    waiting += [] if parent.key in seen else [parent]
                    seen.add(parent.key)
                else:
                    yield mount

    def is_router(self, router: Router) -> bool:
        return router.role != Role.UNSURE or any(self._follow("values", router))

    def places(self, router: Router) -> list[Place]:
        """Each place of a router, with its own prefix. A cycle of mounts adds none."""
        if router in self._known:
            return self._known[router]
        if router in self._open:
            self._lowest = min(self._lowest, self._open.index(router))
            return []
        self._steps = self._steps + 1 if self._open else 0
        if len(self._open) >= MAX_NESTING or self._steps > MAX_STEPS:
            return [Place((UNKNOWN,))]
        position, before = len(self._open), self._lowest
        self._lowest = position
        self._open.append(router)
        found = list(dict.fromkeys(self._places(router, position)))
        self._open.pop()
        found = [place for place in found if place.is_mounted] or found
        found = found if len(found) <= MAX_PLACES else [Place((UNKNOWN,))]
        if self._lowest == position:  # otherwise it holds only on the way from that router
            self._known[router] = found
        self._lowest = min(before, self._lowest)
        return found

    def _places(self, router: Router, position: int) -> list[Place]:
        if router.is_alias and (values := list(self._follow("values", router))):
            return [place for it in values if it.parent for place in self.places(it.parent)]
        prefixes, needs = router.prefixes, router.needs
        if router.subclass:
            settings = self._notes("settings", replace(router, key=router.subclass))
            prefixes = tuple([it.prefix for it in settings if it.replaces_prefix]) or prefixes
            needs = sum([it.needs for it in settings], NOTHING) + needs
        found = [
            Place(
                (*outer.prefixes, mount.prefix, prefix),
                outer.needs + mount.needs + needs,
                outer.is_mounted,
                (*outer.namespaces, mount.namespace) if mount.namespace else outer.namespaces,
            )
            for mount in self._follow("mounts", router)
            for outer in (self.places(mount.parent) if mount.parent else [Place()])
            for prefix in (("",) if mount.replaces_prefix else prefixes)
        ]
        if found or self._lowest < position or router.role == Role.PARAMETER:
            return found
        outer = self._unmounted(router)
        return [Place((*outer.prefixes, prefix), needs, outer.is_mounted) for prefix in prefixes]

    def _unmounted(self, router: Router) -> Place:
        if router.role == Role.APP:
            return Place()
        if router.role != Role.ROUTER:
            return Place((UNKNOWN,), is_mounted=router.role == Role.UNSURE)
        prefixes = {
            "".join((*outer.prefixes, mount.prefix)).strip("/")
            for mount in (
                [] if router.is_test else self._notes("mounts", unidentified(router.family))
            )
            for outer in (self.places(mount.parent) if mount.parent else ())
            if outer.is_mounted
        }
        return Place((UNKNOWN,)) if any(prefixes) else Place(is_mounted=bool(prefixes))
