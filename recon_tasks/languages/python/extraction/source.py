"""The facts of a Python source. Internal."""

from recon_tasks.languages.python.extraction.declarations import declare, encode
from recon_tasks.languages.python.extraction.definitions import Definitions
from recon_tasks.languages.python.extraction.parsing import parse
from recon_tasks.languages.python.extraction.reader import MAX_NESTING, TooDeep
from recon_tasks.languages.python.extraction.text import to_utf8
from recon_tasks.languages.python.facts import Body, Definition
from recon_tasks.model import Facts


def read_source(content: bytes) -> Facts:
    content, problems = to_utf8(content)
    text, root, errors = parse(content)
    reader = Definitions(text)
    try:
        reader.read_module(root)
    except TooDeep as error:
        message = f"nested more than {MAX_NESTING} levels deep; simplify it or exclude the file"
        body = Body([Definition("", "module", 1, 1)], [None])
        return Facts({}, encode(body), [(error.args[0], message)])
    declarations = declare(reader)
    definitions = sorted(reader.definitions.values(), key=lambda definition: definition.line)
    body = Body(definitions, reader.table, reader.main_blocks)
    return Facts(declarations, encode(body), problems + errors)
