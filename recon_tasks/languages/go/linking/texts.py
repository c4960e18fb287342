"""What is known of the strings that code computes, across files. Internal."""

import re

from recon_tasks.languages.go.facts import CONTENT, Body, Function, Value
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
    Result,
    Slot,
    Term,
    Text,
    Variable,
)
from recon_tasks.languages.kit.routing.addresses import CONFIGURED
from recon_tasks.languages.kit.text import either, joined
from recon_tasks.model import UNKNOWN

MAX_STEPS = 150

_VERB = re.compile(r"(%[-+# 0-9.*\[\]]*[a-zA-Z%])")
_JOINS = (Imported("path", "Join"), Imported("net/url", "JoinPath"))


class Texts:
    def __init__(self, checker: Checker, body: Body) -> None:
        self._checker, self._slots = checker, body.slots
        self._steps = 0

    def of(self, term: Term) -> list[str]:
        """Each text that a term of this file may have. CONFIGURED is from the environment."""
        self._steps = 0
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
            case Imported("net/http", name) if name.startswith("Method"):
                return [name.removeprefix("Method").upper()]
            case Name() | Imported() | Member():
                operand = self._checker.operand(term, home)
                return self._content(operand) if operand.mode is Mode.VALUE else [UNKNOWN]
            case Call() as call:
                return self._call(call, home)
        return [UNKNOWN]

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
            return [CONFIGURED]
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
        is_setting = type(declared) is Function and declared.variable >= 0
        return [CONFIGURED] if is_setting else self._content(callee)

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
