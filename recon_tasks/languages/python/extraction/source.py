"""The facts of a Python source. Internal."""

from operator import attrgetter

from tree_sitter import Node

from recon_tasks.languages.python.extraction.bindings import Bindings
from recon_tasks.languages.python.extraction.bodies import Bodies
from recon_tasks.languages.python.extraction.calls import Calls
from recon_tasks.languages.python.extraction.conditions import Conditions
from recon_tasks.languages.python.extraction.declarations import declare, encode
from recon_tasks.languages.python.extraction.definitions import Definitions
from recon_tasks.languages.python.extraction.encodings import to_utf8
from recon_tasks.languages.python.extraction.flow import Flow
from recon_tasks.languages.python.extraction.imports import Imports
from recon_tasks.languages.python.extraction.literals import Literals
from recon_tasks.languages.python.extraction.names import Names
from recon_tasks.languages.python.extraction.nesting import MAX_NESTING, too_deep
from recon_tasks.languages.python.extraction.operators import Operators
from recon_tasks.languages.python.extraction.outline import Outline
from recon_tasks.languages.python.extraction.parsing import parse
from recon_tasks.languages.python.extraction.patterns import Patterns
from recon_tasks.languages.python.extraction.scopes import Scopes
from recon_tasks.languages.python.extraction.slots import Slots
from recon_tasks.languages.python.extraction.text import Text
from recon_tasks.languages.python.extraction.walk import Walk
from recon_tasks.languages.python.facts import Body, Definition
from recon_tasks.model import Facts


def read_source(content: bytes) -> Facts:
    content, problems = to_utf8(content)
    text, root, errors = parse(content)
    if (node := too_deep(root)) is not None:
        message = f"nested more than {MAX_NESTING} levels deep; simplify it or exclude the file"
        body = Body([Definition("", "module", 1, 1)], [None])
        return Facts({}, encode(body), [(text.line(node), message)])
    outline, slots = _read(text, root)
    declarations = declare(outline, slots)
    definitions = sorted(outline.definitions.values(), key=attrgetter("line"))
    for definition in definitions:
        if definition.raises:
            definition.raises = list(dict.fromkeys(definition.raises))
    body = Body(definitions, slots.table, outline.main_blocks, slots.among)
    return Facts(declarations, encode(body), problems + errors)


def _read(text: Text, root: Node) -> tuple[Outline, Slots]:
    module = Definition("", "module", 1, 1)
    walk, outline = Walk(text), Outline(module)
    scopes = Scopes(walk, module)
    literals, conditions = Literals(walk, scopes), Conditions(walk, scopes)
    names, operators = Names(walk, scopes), Operators(walk, scopes)
    calls = Calls(walk, scopes, names)
    bindings = Bindings(walk, scopes, outline, names, calls)
    imports = Imports(text, scopes, outline, bindings)
    flow = Flow(walk, scopes, outline, conditions, bindings, imports)
    patterns = Patterns(walk, scopes, names, bindings)
    bodies = Bodies(walk, scopes, outline, imports)
    definitions = Definitions(walk, scopes, outline, names, calls, bindings, bodies)
    walk.use(literals, names, calls, operators, conditions)
    walk.use(bindings, imports, flow, patterns, definitions)
    try:
        definitions.read_module(root)
    finally:
        walk.close()
    return outline, scopes.slots
