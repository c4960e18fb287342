"""Interfaces, and the types that satisfy them without naming them. Internal.

A type `inherits` each, with the tag `implements`, and its methods get `overrides` edges.
"""

from collections import defaultdict

from msgspec import Struct
from msgspec.msgpack import Decoder, encode

from recon_tasks.languages.go.facts import Function
from recon_tasks.languages.go.frameworks.satisfaction import (
    MAX_DEPTH,
    Interface,
    Portion,
    method_topic,
    overridden,
    satisfied,
    type_key,
    type_topic,
)
from recon_tasks.languages.go.linking.file import File
from recon_tasks.languages.go.linking.generics import substituted
from recon_tasks.languages.go.linking.library import methods_of
from recon_tasks.languages.go.linking.signatures import UNREAD, signature
from recon_tasks.languages.go.terms import Library, Named, Structure, Term, without_pointer
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.lookups import Lookups
from recon_tasks.model import node_id


class _Own(Struct, array_like=True):
    """A type or a method of this file."""

    key: str  # of the type
    method: str
    id: str
    line: int


_decode = Decoder(list[_Own]).decode


def link(file: File, found: Findings) -> bytes | None:
    home, own = file.home, []
    portions: defaultdict[str, Portion] = defaultdict(Portion)
    for it in file.body.definitions:
        if it.kind not in ("class", "method") or {"abstract", "alias"}.intersection(it.tags):
            continue
        owner, _, name = it.name.partition(".")
        type_ = Named(home.folder, home.package, owner)
        key = _key(type_)
        if name:
            declared = file.packages.own(it.name)
            written = file.checker.type(declared.type, home) if type(declared) is Function else None
            portions[key].methods.append((name, signature(name, written, home.folder)))
        elif interface := _interface(file, type_, node_id(file.path, it.name)):
            portions[key].methods += [method[:2] for method in interface.methods]
            _file_under_a_method(interface, found)
            continue
        else:
            _embed(file, type_, portions)
        own.append(_Own(key, name, node_id(file.path, it.name), it.line))
    for wanted, value in file.body.assertions:
        _assert(file, wanted, value, portions)
    found.note(*((type_topic(key), encode(portion)) for key, portion in portions.items()))
    return encode(own) if own else None


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    for it in _decode(pending):
        if it.method:
            for id in overridden(it.key, lookups).get(it.method, ()):
                part.edge(it.id, "overrides", id, it.line)
        else:
            for interface in satisfied(it.key, lookups).interfaces:
                part.edge(it.id, "inherits", interface.id, it.line, tags=("implements",))


def _key(type_: Named) -> str:
    return type_key(type_.folder, type_.package, type_.name)


def _file_under_a_method(interface: Interface, found: Findings) -> None:
    """The longest signature is likely to be the rarest."""
    signatures = [it[1] for it in interface.methods]
    if signatures and not any(UNREAD in it for it in signatures):
        found.note((method_topic(max(signatures, key=len)), encode(interface)))


def _embed(file: File, type_: Named, portions: defaultdict[str, Portion]) -> None:
    made_of, key = file.checker.members.underlying(type_), _key(type_)
    for part in map(without_pointer, made_of.embedded if type(made_of) is Structure else ()):
        if type(part) is Named:
            portions[key].embedded.append(_key(part))
            portions[_key(part)].embedders.append(key)
        elif part:  # it gets a key of its own, since its methods lie one level deeper
            portions[key].embedded.append(inner := f"{key} {len(portions[key].embedded)}")
            portions[inner].methods += methods_of(part)


def _assert(file: File, wanted: Term, value: Term, portions: defaultdict[str, Portion]) -> None:
    interface_type, type_ = file.operand(wanted).type, without_pointer(file.operand(value).type)
    if type(interface_type) is Named and type(type_) is Named:
        for it in file.packages.of_type(interface_type):
            if interface := _interface(file, interface_type, it.id):
                portions[_key(type_)].asserted.append(interface)


def _interface(file: File, type_: Named, id: str) -> Interface | None:
    """None if the type is no interface."""
    members = file.checker.members
    made_of = members.underlying(type_)
    if not (type(made_of) is Structure and made_of.is_interface):
        return None
    methods: list[tuple[str, str, str]] = []
    level: list[Term] = [type_]
    for _ in range(MAX_DEPTH):
        deeper: list[Term] = []
        for part in level:
            shape = members.shape(part) if type(part) is Named else None
            if shape and shape.lister and type(it := shape.underlying) is Structure:
                methods += _listed(file, shape.lister) if it.is_interface else [("", UNREAD, "")]
                deeper += it.embedded if it.is_interface else ()
            else:
                outside = shape.underlying if shape and type(shape.underlying) is Library else part
                methods += [(*method, "") for method in methods_of(outside)]
        level = list(dict.fromkeys(deeper))
    return Interface(id, tuple(dict.fromkeys(methods)))


def _listed(file: File, interface: Named) -> list[tuple[str, str, str]]:
    found = []
    for name in file.packages.member_names(interface):
        for it in file.packages.of_member(interface, name)[:1]:
            if type(it.declaration) is Function:
                written = file.checker.type(it.declaration.type, it.home)
                type_ = substituted(written, interface.arguments)
                found.append((name, signature(name, type_, interface.folder), it.id))
    return found
