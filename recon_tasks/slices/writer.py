"""Plain data as YAML, with the same bytes everywhere. Internal.

PyYAML's fastest emitter was the largest cost of rendering, and every small update paid to import
it. So the layout is joined here. Every text goes through `scalars`.
"""

from typing import Any

from recon_tasks.slices.names import NOTICE
from recon_tasks.slices.scalars import block, flow

HEADER = f"# {NOTICE}"


class Inline(dict[str, Any]):
    """A mapping written on one line. A tuple is the same for a list."""


class Written(list[str]):
    """A list whose items are YAML already. An item's further lines bring their own indentation."""


def to_yaml(document: dict[str, Any]) -> bytes:
    """The document under recon's header, with keys in the order given."""
    return f"{HEADER}\n{mapping(document, '')}\n".encode()


def mapping(values: dict[str, Any], indent: str) -> str:
    """The lines of a mapping that is not empty, with no line end after the last."""
    lines: list[str] = []
    _add_mapping(values, indent, indent, lines)
    return "\n".join(lines)


def items(written: list[str], indent: str) -> str:
    """What follows the colon of a key at `indent`, for a list of items that are YAML already."""
    dash = f"\n{indent}- "
    return dash + dash.join(written) if written else " []"


def _add_mapping(values: dict[str, Any], start: str, indent: str, lines: list[str]) -> None:
    """`start` stands before the first key, and `indent` before the others."""
    for key, value in values.items():
        kind = type(value)
        if kind is str:
            lines.append(f"{start}{block(key)}: {block(value)}")
        elif kind is Written:
            lines.append(f"{start}{block(key)}:{items(value, indent)}")
        elif kind is list and value:
            lines.append(f"{start}{block(key)}:")
            dash = f"{indent}- "
            for item in value:
                if type(item) is str:
                    lines.append(dash + block(item))
                elif type(item) is dict and item:
                    _add_mapping(item, dash, f"{indent}  ", lines)
                else:
                    lines.append(dash + inline(item))
        elif kind is dict and value:
            lines.append(f"{start}{block(key)}:")
            _add_mapping(value, f"{indent}  ", f"{indent}  ", lines)
        else:
            lines.append(f"{start}{block(key)}: {inline(value)}")
        start = indent


def inline(value: Any) -> str:
    """Any value on one line."""
    parts = []
    if isinstance(value, dict):
        for key, item in value.items():
            parts.append(f"{flow(key)}: {flow(item) if type(item) is str else inline(item)}")
        return f"{{{', '.join(parts)}}}"
    if isinstance(value, (tuple, list)):
        for item in value:
            parts.append(flow(item) if type(item) is str else inline(item))
        return f"[{', '.join(parts)}]"
    if isinstance(value, str):
        return flow(value)
    return "null" if value is None else str(value).lower()


def number(value: int | None) -> int | str:
    """For an f-string."""
    return "null" if value is None else value
