"""Plain data as YAML, with the same bytes everywhere. Internal.

PyYAML's emitter is fed with events, which is three times as fast as its dumper. That leaves one
job here: to quote text that a reader would take for a number, a date, a boolean or null.
"""

import re
from functools import lru_cache
from typing import Any

import yaml
from yaml import events

from recon_tasks.slices.names import NOTICE

# YAML 1.1 and 1.2 together: anything that starts like a number, and the reserved words.
_NOT_TEXT = re.compile(r"[-+.0-9]|(?:y|n|yes|no|on|off|true|false|null|~|=|<<|)\Z", re.IGNORECASE)
# Letters that PyYAML's C and Python emitters write alike only inside double quotes.
_ESCAPED = re.compile("[^ -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]")
_DUMPER = getattr(yaml, "CBaseDumper", yaml.BaseDumper)
_NO_FOLDING = 2**30

_MAP, _FLOW_MAP = (events.MappingStartEvent(None, None, True, flow_style=f) for f in (False, True))
_LIST, _FLOW_LIST = (
    events.SequenceStartEvent(None, None, True, flow_style=f) for f in (False, True)
)
_MAP_END, _LIST_END = events.MappingEndEvent(), events.SequenceEndEvent()


class Inline(dict[str, Any]):
    """A mapping written on one line. A tuple is the same for a list."""


def to_yaml(document: dict[str, Any]) -> bytes:
    """The document under recon's header, with keys in the order given."""
    stream: list[Any] = [events.StreamStartEvent(), events.DocumentStartEvent()]
    _add(document, stream)
    stream += events.DocumentEndEvent(), events.StreamEndEvent()
    text = yaml.emit(stream, Dumper=_DUMPER, allow_unicode=True, width=_NO_FOLDING)
    return f"# {NOTICE}\n{text}".encode()


def _add(value: Any, stream: list[Any]) -> None:
    if isinstance(value, dict):
        stream.append(_FLOW_MAP if type(value) is Inline else _MAP)
        for key, item in value.items():
            stream.append(_scalar(key))
            if type(item) is str:
                stream.append(_scalar(item))
            else:
                _add(item, stream)
        stream.append(_MAP_END)
    elif isinstance(value, list | tuple):
        stream.append(_FLOW_LIST if type(value) is tuple else _LIST)
        for item in value:
            if type(item) is str:
                stream.append(_scalar(item))
            else:
                _add(item, stream)
        stream.append(_LIST_END)
    else:
        stream.append(_literal(value))


@lru_cache(maxsize=20_000)
def _scalar(text: str) -> events.ScalarEvent:
    style = '"' if _ESCAPED.search(text) else "'" if _NOT_TEXT.match(text) else None
    return events.ScalarEvent(None, None, (style is None, True), text, style=style)


@lru_cache(maxsize=20_000, typed=True)
def _literal(value: float | None) -> events.ScalarEvent:
    text = "null" if value is None else str(value).lower()
    return events.ScalarEvent(None, None, (True, False), text)
