"""What is known of the strings that code computes, across files. Internal."""

import re
from collections.abc import Mapping
from functools import cached_property

from recon_tasks.languages.go.facts import CONTENT, Body, Field, Function, Value
from recon_tasks.languages.go.imports import ENVIRONMENT
from recon_tasks.languages.go.linking.checker import Checker
from recon_tasks.languages.go.linking.operands import Mode, Operand
from recon_tasks.languages.go.linking.packages import Home
from recon_tasks.languages.go.terms import (
    Assigned,
    Call,
    Imported,
    Member,
    Name,
    Operation,
    Parameter,
    Result,
    Slot,
    Term,
    Text,
    Variable,
)
from recon_tasks.languages.kit.routing.addresses import ORIGIN, configured, or_default
from recon_tasks.languages.kit.text import MAX_TEXTS, either, joined, only
from recon_tasks.model import UNKNOWN

MAX_STEPS = 150

_VERB = re.compile(r"(%[-+# 0-9.*\[\]]*[a-zA-Z%])")
_ECHO = "github.com/labstack/echo"  # whose constants for methods are spelled as their values
_JOINS = (Imported("path", "Join"), Imported("net/url", "JoinPath"))


class Texts:
    def __init__(self, checker: Checker, body: Body, row: Mapping[Term, Term]) -> None:
        self._checker, self._body, self._slots = checker, body, body.slots
        self._row = row
        self._steps = self._function = 0

    def of(self, term: Term, function: int = 0) -> list[str]:
        """Each text that a term of this file may have.

        The first parameter of the definition `function` is `{parameter 0}`, and so on.
        """
        self._steps, self._function = 0, function
        return self._fold(term, self._checker.packages.viewer)

    def _fold(self, term: Term, home: Home) -> list[str]:
        self._steps += 1
        match term if self._steps <= MAX_STEPS else None:
            case Text(value):
                return [value]
            case Slot(index):
                return self._fold(self._slots[index], home)
            case Variable(_, value) | Result(value, 0):
                return self._fold(value, home)
            case Assigned(_, values):
                return either([text for it in values for text in self._fold(it, home)])
            case Operation(operands, True):
                return either(joined([self._fold(it, home) for it in operands]))
            case Parameter(_, self._function, position) if position >= 0:
                return [f"{{parameter {position}}}"]
            case Member(Slot()) if term in self._row:
                return self._fold(self._row[term], home)
            case Imported("net/http", name) if name.startswith("Method"):
                return [name.removeprefix("Method").upper()]
            case Imported(path, name) if path.startswith(_ECHO) and name.isupper():
                return [name]
            case Name() | Imported() | Member():
                operand = self._checker.operand(term, home)
                return self._held(operand) if operand.mode is Mode.VALUE else [UNKNOWN]
            case Call() as call:
                return self._call(call, home)
        return [UNKNOWN]

    def _held(self, operand: Operand) -> list[str]:
        """What a variable starts as, and what this file stores in it or in a private field."""
        found, viewer = self._content(operand), self._checker.packages.viewer
        stored = self._stored.get(operand.ids[0], ()) if operand.variants else ()
        is_field = stored and type(operand.variants[0].declaration) is Field
        if is_field and (len(stored) > 1 or operand.key.rpartition(".")[2][:1].isupper()):
            return [UNKNOWN]  # each value of the struct may have its own
        later = [text for it in stored[:MAX_TEXTS] for text in self._fold(it, viewer)]
        return either(later if later and found == [UNKNOWN] else [*found, *later])

    @cached_property
    def _stored(self) -> dict[str, list[Term]]:
        checker, viewer = self._checker, self._checker.packages.viewer
        pairs = [(checker.operand(it.target, viewer), it.value) for it in self._body.stores]
        for literal, made in checker.literals:
            pairs += [(checker.members.find(made, key, viewer), it) for key, it in literal.fields()]
        found: dict[str, list[Term]] = {}
        for target, value in (it for it in pairs if it[0].variants):
            found.setdefault(target.ids[0], []).append(value)
        return found

    def _content(self, operand: Operand) -> list[str]:
        found = []
        for variant in operand.variants:
            home, key = variant.home, operand.key + CONTENT
            contents = self._checker.packages.find(home.folder, home.package, key)
            held = next((it.declaration for it in contents if it.home == home), variant.declaration)
            found += self._fold(held.value, home) if type(held) is Value else [UNKNOWN]
        return either(found) or [UNKNOWN]

    def _call(self, call: Call, home: Home) -> list[str]:
        if call.callee in ENVIRONMENT:
            return [configured(self._argument(call, 0, home))]
        if call.callee == Imported("fmt", "Sprintf") and call.arguments:
            formats = self._fold(call.arguments[0], home)
            return either([text for it in formats for text in self._format(it, call, home)])
        if call.callee in _JOINS:
            pieces = [piece for it in call.arguments for piece in (["/"], self._fold(it, home))]
            return either(re.sub(r"(?<!:)//+", "/", it) for it in joined(pieces[1:]))
        callee = self._checker.operand(call.callee, home)
        if callee.mode is Mode.TYPE and len(call.arguments) == 1:
            return self._fold(call.arguments[0], home)
        if callee.mode is not Mode.FUNCTION:
            return [UNKNOWN]
        declared = callee.variants[0].declaration
        if type(declared) is not Function or declared.variable < 0:
            return self._content(callee)
        name = self._argument(call, declared.variable, home)
        default = self._argument(call, declared.variable + 1, home)
        return [or_default(name, default) if ORIGIN.match(default) else configured(name)]

    def _argument(self, call: Call, position: int, home: Home) -> str:
        given = call.arguments[position : position + 1]
        return only(self._fold(given[0], home)) if given else UNKNOWN

    def _format(self, format: str, call: Call, home: Home) -> list[str]:
        arguments, pieces = iter(call.arguments[1:]), []
        for position, piece in enumerate(_VERB.split(format)):
            if position % 2 == 0 or piece == "%%":
                pieces.append([piece.replace("%%", "%")])
            elif "[" in piece or "*" in piece:  # the arguments are no longer in order
                return joined([*pieces, [UNKNOWN]])
            else:
                texts = self._fold(next(arguments, None), home)
                pieces.append(texts if piece in ("%s", "%v") else [UNKNOWN])
        return joined(pieces)
