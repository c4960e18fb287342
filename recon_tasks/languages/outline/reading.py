"""One file's definitions and imports, as its language's query captures them. Internal.

A pattern in `queries/` captures one of these, with its `@name` or C's `@declarator`:

    @class @function @variable   a definition. Its signature ends before `@body` or after `@last`,
                                 and `@type` is a type that is written elsewhere
    @prototype                   a function that yields to its definition in the same file
    @alias                       beside `@class`: it yields to a class of the same name
    @macro                       beside `@function`: the words of its name are a macro's arguments
    @scope                       names what it holds, and is no node; with `@test`, holds tests
    @namespace @package          a namespace of what it holds, or of the rest of the file
    @opaque                      nothing inside is a definition, as in any function

`@import.FORM`, `@comment` and `@attribute` stand alone, as does `@moved`, which voids the import
after it. If several patterns capture one node, the first in the file counts.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import NamedTuple

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from recon_tasks.languages import Facts
from recon_tasks.languages.kit.syntax import SourceText, errors, normalised
from recon_tasks.languages.outline.comments import Comments
from recon_tasks.languages.outline.declarators import declared, without_conditions, without_macros
from recon_tasks.languages.outline.facts import MODULE, Body, Definition, Import

_ROLES = ("class", "function", "prototype", "variable", "scope", "namespace", "package", "opaque")
_WITH_MACROS = ("c", "cpp")
_DEEPEST = 200  # levels of syntax in which a pattern may start
_LONGEST_SIGNATURE = 500
_OWNER = re.compile(r"(\w+)(?:<[^()]*?>)?::")


class _Match(NamedTuple):
    role: str
    node: Node
    captures: dict[str, list[Node]]

    def get(self, capture: str) -> Node | None:
        return self.captures[capture][0] if capture in self.captures else None


class _Scope(NamedTuple):
    end: int  # an offset
    namespace: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    is_test: bool = False
    is_opaque: bool = False
    defines: int = 0  # the id of the `struct` in a `typedef`, which is no second definition


@cache
def _tools(grammar: str) -> tuple[Parser, Query]:
    package = import_module(f"tree_sitter_{grammar}")
    language = Language(package.language_php() if grammar == "php" else package.language())
    names = ("cpp", "c") if grammar == "cpp" else (grammar,)
    texts = ((files(__package__) / f"queries/{name}.scm").read_text("utf-8") for name in names)
    return Parser(language), Query(language, "\n".join(texts))


def read(content: bytes, grammar: str) -> Facts:
    content = normalised(content)
    parser, query = _tools(grammar)
    code = (without_macros(content) if grammar in _WITH_MACROS else content) + b"\n"
    root = parser.parse(code).root_node
    if root.has_error and grammar in _WITH_MACROS:
        root = min(root, parser.parse(without_conditions(code)).root_node, key=_damage)
    cursor = QueryCursor(query)
    cursor.set_max_start_depth(_DEEPEST)
    matches: dict[tuple[int, int], _Match] = {}
    loose: dict[str, list[Node]] = {}
    for _, captures in sorted(cursor.matches(root), key=lambda match: match[0]):
        if role := next((it for it in _ROLES if it in captures), None):
            node = captures[role][0]
            named = captures.get("name") or captures.get("declarator") or [node]
            matches.setdefault((node.id, named[0].id), _Match(role, node, captures))
        else:
            for capture, nodes in captures.items():
                loose.setdefault(capture, []).extend(nodes)
    return _Reader(SourceText(content), loose).facts(root, list(matches.values()))


def _damage(root: Node) -> int:
    return sum(1 + it.end_byte - it.start_byte for it in errors(root))


class _Reader:
    def __init__(self, source: SourceText, loose: dict[str, list[Node]]) -> None:
        self._source, self._loose = source, loose
        self._comments = Comments(source, loose.get("comment", ()), loose.get("attribute", ()))
        self._found: list[tuple[Definition, str]] = []  # each with its role
        self._imports: list[Import] = []
        self._insides: list[tuple[int, int]] = []  # of functions and the like, in order

    def facts(self, root: Node, matches: list[_Match]) -> Facts:
        moved = {self._source.line(it) + n for it in self._loose.get("moved", ()) for n in (0, 1)}
        for form, nodes in self._loose.items():
            if form.startswith("import."):
                matches += (
                    _Match(form, it, {}) for it in nodes if self._source.line(it) not in moved
                )
        matches.sort(key=lambda it: (it.node.start_byte, -it.node.end_byte))
        scopes, last = [_Scope(root.end_byte + 1)], None
        for match in matches:
            # `int a, b` is one node with two names, and the second is not inside the first.
            if last and last.id == match.node.id and len(scopes) > 1:
                scopes.pop()
            while scopes[-1].end <= match.node.start_byte:
                scopes.pop()
            scopes.append(self._enter(match, scopes[-1]._replace(end=match.node.end_byte)))
            if match.role == "package":
                scopes = [scopes[-1]._replace(end=scopes[0].end)]
            last = match.node
        definitions = list(_keyed(_without_prototypes(self._found)))
        lines = self._source.letters.removesuffix("\n").split("\n")
        is_partial = not all(map(self._is_inside, errors(root)))
        docstring = self._comments.of_file(lines)
        names = [
            f"{it.namespace}.{it.name}" for it in definitions if it.namespace and not it.parent
        ]
        names += (MODULE + it.text for it in self._imports if it.form == "mod" and not it.scope)
        body = Body(len(lines), docstring, is_partial, definitions, self._imports)
        return Facts(dict.fromkeys(names, True), body)

    def _is_inside(self, node: Node) -> bool:
        at = bisect_right(self._insides, (node.start_byte, node.end_byte))
        return at > 0 and node.end_byte <= self._insides[at - 1][1]

    def _enter(self, match: _Match, around: _Scope) -> _Scope:
        """Record a match, and give the scope of what it holds."""
        role, node, source = match.role, match.node, self._source
        if role.startswith("import."):
            form, text = role.removeprefix("import."), " ".join(source.of(node).split())
            self._imports.append(Import(form, text, source.line(node), ".".join(around.names)))
            return around
        if around.is_opaque or around.defines == node.id:
            return around
        name, parameters, marks = match.get("name"), None, ""
        if declarator := match.get("declarator"):
            name, parameters, marks = declared(declarator)
        if role == "opaque" or name is None or not (text := " ".join(source.of(name).split())):
            self._insides.append((node.start_byte, node.end_byte))
            return around._replace(is_opaque=True)
        if role in ("namespace", "package"):
            outer = around.namespace * (role == "namespace")
            return around._replace(namespace=(*outer, *re.findall(r"\w+", text)))
        if "macro" in match.captures:  # TEST(Suite, Name) { … }
            text = ".".join(re.findall(r"\w+", text)) or "_"
            *owners, short = text.split(".")
        else:
            *owners, short = _names(text.partition("(")[0] if "cast" in name.type else text)
        names = (*around.names, *owners, short)
        inside = around._replace(names=names, is_test=around.is_test or "test" in match.captures)
        if role == "scope":
            return inside
        if role == "prototype" and parameters is None and "cast" not in name.type:
            role = "variable"
        if role != "class":
            self._insides.append((node.start_byte, node.end_byte))
        definition = Definition(
            key="",
            kind="function" if role == "prototype" else role,
            name=short,
            qualname=".".join(names),
            namespace=".".join(around.namespace),
            parent=".".join(names[:-1]),
            line=source.line(node),
            end_line=source.end_line(node),
            signature=self._signature(match, role, name, marks),
            docstring=self._comments.take(source.line(node)),
            is_test=inside.is_test,
        )
        self._found.append((definition, "alias" if "alias" in match.captures else role))
        if role == "class" and declarator and (type := node.child_by_field_name("type")):
            inside = inside._replace(defines=type.id)
        return inside._replace(is_opaque=role != "class")

    def _signature(self, match: _Match, role: str, name: Node, marks: str) -> str:
        """What follows the name, and then the type, wherever the language writes that."""
        body, type = match.get("body"), match.get("type")
        returned = self._text(type.start_byte, type.end_byte) + marks if type else ""
        if type and (before := type.prev_named_sibling) and before.type == "type_qualifier":
            returned = f"{self._source.of(before)} {returned}"
        if role == "variable":
            return returned and f": {returned}"
        end = body.start_byte if body else match.node.end_byte
        if (last := match.get("last")) is not None:
            end = last.end_byte
        text = self._text(name.end_byte, end).rstrip(" ;")
        return f"{text} -> {returned}" if returned else text

    def _text(self, start: int, end: int) -> str:
        """On one line, without comments."""
        text = self._source.content[start : min(end, start + 8 * _LONGEST_SIGNATURE)]
        text = re.sub(rb"(?s)/\*.*?\*/|(?<!\S)(?://|# )[^\n]*", b" ", text)
        line = " ".join(text.decode("utf-8", "replace").split())
        return re.sub(r"(?<=\() |,? (?=\))", "", line)[:_LONGEST_SIGNATURE]


def _names(text: str) -> list[str]:
    """`A<T>::run` is `run` in `A`. A name may hold neither of the marks that ids reserve."""
    names, at = [], 2 * text.startswith("::")
    while found := _OWNER.match(text, at):
        names.append(found[1])
        at = found.end()
    last = text[at:].strip("` ")
    if not last.startswith("operator"):
        last = last.partition("<")[0].strip() or last
    return [*names, last.replace("::", "_").replace(".", "_") or "_"]


def _without_prototypes(found: list[tuple[Definition, str]]) -> Iterator[Definition]:
    """A prototype leaves its comment to the definition with as many parameters.

    `typedef struct A A;` yields to `struct A` too.
    """

    def shape(it: Definition) -> tuple[str, int]:
        parameters = it.signature.partition(")")[0].removesuffix("(void").rstrip("(")
        return it.qualname, parameters.count(",") + bool(parameters)

    defined = {shape(it) for it, role in found if role == "function"}
    classes = {it.qualname for it, role in found if role == "class"}
    comments = {shape(it): it.docstring for it, role in found if role == "prototype"}
    for it, role in found:
        if role == "function" and not it.docstring:
            yield it._replace(docstring=comments.get(shape(it), ""))
        elif role == "alias" and it.qualname in classes:
            continue
        elif role != "prototype" or shape(it) not in defined:
            yield it


def _keyed(found: Iterator[Definition]) -> Iterator[Definition]:
    """Number the repeats of a name, and give each definition the class that it belongs to."""
    definitions, seen = list(found), Counter[str]()
    classes = {it.qualname: it.qualname for it in definitions if it.kind == "class"}
    # A class keeps its plain name, even after a function that has it too.
    seen.update(classes.keys())
    opened: set[str] = set()
    for it in definitions:
        key = it.qualname
        if it.kind != "class" or key in opened:
            seen[key] += 1
            key += f"#{seen[key]}" * (seen[key] > 1)
        if it.kind == "class":
            opened.add(it.qualname)
            classes[it.qualname] = key
        is_method = it.kind == "function" and it.parent in classes
        kind = "method" if is_method else it.kind
        yield it._replace(key=key, kind=kind, parent=classes.get(it.parent, ""))
