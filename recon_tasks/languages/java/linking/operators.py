"""The types that operators and conditions give. Internal."""

from collections.abc import Sequence

from recon_tasks.languages.java.linking.generics import boxed, common
from recon_tasks.languages.java.linking.hierarchy import Hierarchy
from recon_tasks.languages.java.linking.types import STRING, Function, Instance, Type, unboxed

_NUMBERS = ("double", "float", "long", "int", "char", "short", "byte")
_PROMOTED = _NUMBERS[:3]


def arithmetic(operands: Sequence[Type], *, is_plus: bool) -> Type:
    for it in operands if is_plus else ():
        if isinstance(it, Instance) and it.of.qualname == STRING:
            return it
    plain = [unboxed(it) for it in operands]
    if "boolean" in plain and not is_plus:
        return "boolean"
    if all(it in _NUMBERS for it in plain) or (not is_plus and "double" in plain):
        return next((it for it in _PROMOTED if it in plain), "int")
    return None


def either(
    hierarchy: Hierarchy, path: str, options: Sequence[Type], computed: Sequence[Type]
) -> Type:
    """The type of a choice. `computed` are its options without the literals of type `int`."""
    if not options or None in options:
        return None
    if function := next((it for it in options if isinstance(it, Function)), None):
        return function
    plain = {unboxed(it) for it in options}
    if len(set(options)) > 1 and plain <= {*_NUMBERS, "boolean"}:
        # `c ? 'a' : 0` is a char, but only because the number is a constant.
        kinds = {unboxed(it) for it in computed}
        plain = kinds if len(kinds) == 1 and kinds <= {"char", "short", "byte"} else plain
        return next((it for it in _NUMBERS if it in plain), "boolean")
    names, found = hierarchy.names, options[0]
    for it in options[1:]:
        if it != found:
            found = common(hierarchy, boxed(names, found, path), boxed(names, it, path))
    return found
