"""Put the page together: its code from `assets/`, and the graph as packed blocks. Internal.

The scripts are ES modules, so that each can be read and checked alone. A page that is one file
can't load modules, so they are joined, each after those it imports, with the imports taken out.
They thus share one scope: no two may declare one top-level name, and none may rename an import.
"""

import re
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files
from string import Template

_STYLES = ("theme.css", "frame.css", "parts.css", "diagrams.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


def page(blocks: Mapping[str, bytes]) -> bytes:
    """Base64 has no letter that means anything in HTML, whatever the analysed code holds."""
    style, script = "\n".join(map(_asset, _STYLES)), _joined("main.js", set())
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)};"
        " img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    data = "\n".join(
        f'<template id="{name}">{b64encode(block).decode()}</template>'
        for name, block in blocks.items()
    )
    template = Template(_asset("page.html"))
    return template.substitute(blocks=data, policy=policy, style=style, script=script).encode()


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _joined(name: str, seen: set[str]) -> str:
    if name in seen:
        return ""
    seen.add(name)
    source = _asset(name)
    return "".join(_joined(it, seen) for it in _IMPORT.findall(source)) + _IMPORT.sub("", source)


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
