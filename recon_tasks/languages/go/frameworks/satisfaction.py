"""Which interfaces a type satisfies, from the notes that `interfaces` leaves. Internal.

An interface is filed under one of its methods. A type looks under each of its own, so it meets
only interfaces that share a method with it, and an edit reaches only the types that have that one.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.msgpack import Decoder

from recon_tasks.languages.go.linking.modules import are_related, folder_of, module_of
from recon_tasks.languages.go.linking.packages import is_test
from recon_tasks.languages.lookups import Lookups

MAX_DEPTH = 12


class Portion(Struct, array_like=True):
    """What one file says of a type."""

    methods: list[tuple[str, str]] = []  # names and signatures
    embedded: list[str] = []  # keys of types
    embedders: list[str] = []  # the same
    asserted: list["Interface"] = []  # by `var _ I = T{}`, which the compiler has checked


class Interface(Struct, array_like=True, frozen=True):
    id: str
    methods: tuple[tuple[str, str, str], ...]  # names, signatures and ids, embedded ones too


class Satisfied(Struct):
    interfaces: list[Interface]
    owners: Mapping[str, str]  # the key of the type that defines each of its methods


_decode_portion, _decode_interface = Decoder(Portion).decode, Decoder(Interface).decode

_Candidates = dict[frozenset[str], list[tuple[str, Interface]]]


def type_key(folder: str, package: str, name: str) -> str:
    return f"{folder}/{package}.{name}"


def type_topic(key: str) -> str:
    return f"go type {key}"


def method_topic(signature: str) -> str:
    return f"go method {signature}"


def satisfied(key: str, lookups: Lookups) -> Satisfied:
    return lookups.cached(("go", "satisfied", key), _satisfied, key, lookups) or Satisfied([], {})


def overridden(key: str, lookups: Lookups) -> Mapping[str, Sequence[str]]:
    """For each method of a type, the ids of the interfaces' methods through which it is called.

    That includes the interfaces which only a type that embeds it satisfies.
    """
    return lookups.cached(("go", "overridden", key), _overridden, key, lookups) or {}


def _overridden(key: str, lookups: Lookups) -> dict[str, list[str]]:
    found: dict[str, set[str]] = {}
    for level in _levels(key, lookups, upward=True):
        for whole in (satisfied(it, lookups) for it in level):
            for name, _, id in (method for it in whole.interfaces for method in it.methods):
                if id and whole.owners.get(name) == key:
                    found.setdefault(name, set()).add(id)
    return {name: sorted(ids) for name, ids in found.items()}


def _portions(key: str, lookups: Lookups) -> list[Portion]:
    return lookups.cached(("go", "portions", key), _read_portions, key, lookups) or []


def _read_portions(key: str, lookups: Lookups) -> list[Portion]:
    return [_decode_portion(note) for _, note in lookups.notes(type_topic(key))]


def _levels(key: str, lookups: Lookups, *, upward: bool) -> Iterator[list[str]]:
    """A type, then those that it embeds or that embed it, and so on."""
    level, seen = [key], {key}
    for _ in range(MAX_DEPTH):
        yield level
        portions = [portion for it in level for portion in _portions(it, lookups)]
        near = (key for it in portions for key in (it.embedders if upward else it.embedded))
        level = [it for it in dict.fromkeys(near) if it not in seen]
        if not level:
            return
        seen.update(level)


def _method_set(key: str, lookups: Lookups) -> tuple[set[str], dict[str, str]]:
    """The signatures, and the owner of each name. Of two at one depth, neither is promoted."""
    signatures: set[str] = set()
    owners: dict[str, str] = {}
    for level in _levels(key, lookups, upward=False):
        found = [
            (name, signature, owner)
            for owner in level
            for portion in _portions(owner, lookups)
            for name, signature in portion.methods
            if name not in owners
        ]
        rivals = Counter(name for name, _ in {(name, owner) for name, _, owner in found})
        signatures.update(signature for name, signature, _ in found if rivals[name] == 1)
        owners.update((name, owner if rivals[name] == 1 else "") for name, _, owner in found)
    return signatures, owners


def _candidates(signature: str, lookups: Lookups) -> _Candidates:
    """Each with its file, by what they ask for, so that equal ones are tried once."""
    found: _Candidates = {}
    for path, note in lookups.notes(method_topic(signature)):
        interface = _decode_interface(note)
        found.setdefault(frozenset(it[1] for it in interface.methods), []).append((path, interface))
    return found


def _satisfied(key: str, lookups: Lookups) -> Satisfied:
    signatures, owners = _method_set(key, lookups)
    found = {it.id: it for portion in _portions(key, lookups) for it in portion.asserted}
    for signature in signatures:
        candidates = lookups.cached(("go", "asking", signature), _candidates, signature, lookups)
        for wanted, interfaces in candidates.items() if candidates else ():
            if wanted <= signatures:
                home = folder_of(key)
                found |= {it.id: it for path, it in interfaces if _can_meet(home, path, lookups)}
    return Satisfied([found[id] for id in sorted(found)], owners)


def _can_meet(folder: str, path: str, lookups: Lookups) -> bool:
    """Whether a type of this folder counts for an interface in that file."""
    other = folder_of(path)
    if folder == other or is_test(path):
        return folder == other
    return are_related(module_of(folder, lookups), module_of(other, lookups), lookups)
