"""The facts of a Jupyter notebook: its code cells, read in order as one module. Internal."""

import re

from msgspec.msgpack import Decoder

from recon_tasks.languages.python.extraction.declarations import encode
from recon_tasks.languages.python.extraction.repair import TOKEN
from recon_tasks.languages.python.extraction.source import read_source
from recon_tasks.languages.python.facts import Body
from recon_tasks.languages.python.notebook import NotANotebook, code_cells
from recon_tasks.model import Facts

_WITH_PYTHON = re.compile(r"%%(?:time|timeit|capture|prun|debug)\b")
_MAGIC = rb"^(?P<before>[ \t]*(?:[\w., \t]++=[ \t]*)?)(?:[%!?][^\n]*|[\w.*]++\?\??[ \t]*$)"
_MAGIC_OR_TOKEN = re.compile(_MAGIC + b"|" + TOKEN.pattern, re.DOTALL | re.MULTILINE)


def read_notebook(content: bytes) -> Facts:
    """Every line in the facts is the line of the file on which that code is stored."""
    try:
        cells = code_cells(content.decode("utf-8-sig", "replace"))
    except NotANotebook as error:
        problem = error.line, "not a Jupyter notebook of format 4; save it again or exclude it"
        return read_source(b"")._replace(problems=[problem])
    codes = [_python("\n".join(text for _, text in cell)) for cell in cells]
    places = [1, *(line for cell in cells for line, _ in cell)]
    found = read_source(b"\n".join(codes) + b"\n")

    def placed(line: int) -> int:
        return places[min(line, len(places) - 1)]

    body = Decoder(Body).decode(found.body)
    for it in body.definitions:
        it.line, it.end_line = placed(it.line) if it.name else 1, placed(it.end_line)
        it.sites[1::3] = map(placed, it.sites[1::3])
    body.main_blocks = [(placed(start), placed(end)) for start, end in body.main_blocks]
    problems = [(placed(line), message) for line, message in found.problems]
    return found._replace(body=encode(body), problems=problems)


def _python(cell: str) -> bytes:
    """A cell with as many lines, and without what only IPython reads."""
    start = cell.lstrip()
    if start.startswith("%%") and not _WITH_PYTHON.match(start):
        return b"\n" * cell.count("\n")
    code = cell.encode(errors="replace").replace(b"\0", b" ")
    pieces: list[bytes] = []
    depth = position = copied = 0
    while match := _MAGIC_OR_TOKEN.search(code, position):
        position = match.end()
        if match["before"] is None:
            depth = max(0, depth + (match[0] in b"([{") - (match[0] in b")]}"))
        elif depth or code.endswith(b"\\\n", 0, match.start()):  # an operator on a further line
            position = match.end("before") + 1
        else:
            while code.endswith(b"\\", 0, position) and position < len(code):
                end = code.find(b"\n", position + 1)
                position = end if end >= 0 else len(code)
            breaks = b"\n" * code.count(b"\n", match.start(), position)
            pieces += code[copied : match.end("before")], b"None", breaks
            copied = position
    return b"".join([*pieces, code[copied:]])
