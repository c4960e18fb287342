"""The strings that a value may be, with a hole for each piece that can't be known. Internal."""

import re
from collections.abc import Sequence

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.linking.file import Call, File
from recon_tasks.languages.kit.routing.addresses import configured, or_default
from recon_tasks.languages.kit.text import either, joined, only
from recon_tasks.model import UNKNOWN

_FORMAT = re.compile(r"%[-#+ 0,(\d.]*[a-zA-Z]")
_TEMPLATE = re.compile(r"\{[^{}?]*\}")
_BUILDERS = ("UriComponentsBuilder", "UriBuilder")
_BUILDER_STARTS = ("fromHttpUrl", "fromUriString", "fromUri", "fromPath")
_UNCHANGED = ("toString", "toURI", "toURL", "trim", "strip", "normalize")
_INJECTED = (
    "org.springframework.beans.factory.annotation",
    "org.eclipse.microprofile.config.inject",
)
_MAX_DEPTH = 60


def templated(address: str) -> str:
    """`/pets/{id}` has a hole."""
    return _TEMPLATE.sub(UNKNOWN, address)


class Texts:
    def __init__(self, file: File) -> None:
        self._file = file
        self._known: dict[int, list[str]] = {}
        self._depth = 0

    def of(self, value: int) -> list[str]:
        if value not in self._known:
            self._known[value] = [UNKNOWN]  # for a variable that is built from itself
            if self._depth < _MAX_DEPTH:
                self._depth += 1
                self._known[value] = either(self._read(value)) or [UNKNOWN]
                self._depth -= 1
        return self._known[value]

    def _read(self, value: int) -> list[str]:
        file = self._file
        term, field = file.terms[value], file.mentions.fields.get(value)
        if isinstance(term, facts.Constant):
            return [term.text if term.type == "String" else UNKNOWN]
        if isinstance(term, facts.Operation) and term.is_plus:
            return joined(map(self.of, term.operands))
        if field and field.constant and UNKNOWN not in (text := file.constants.value(field)):
            return [text]
        if (injected := self._injected(value)) is not None:
            return [injected]
        origins = file.origins(value)
        if origins != [value]:
            return [text for it in origins for text in self.of(it)]
        call = file.call_at(value)
        return self._made(call) if call else [UNKNOWN]

    def _injected(self, value: int) -> str | None:
        """What `@Value("${…}")` gives a field or a parameter."""
        file = self._file
        for it in file.annotations_at(value):
            if it.name == "Value" and it.is_in(*_INJECTED):
                return self.configured(only(file.constants.texts(it, "value")))
            if it.name == "ConfigProperty" and it.is_in(*_INJECTED):
                return self.configured(f"${{{only(file.constants.texts(it, 'name'))}}}")
        return None

    def configured(self, text: str) -> str:
        """An address with its `${…}` filled in. What the settings lack, the environment gives."""

        def unset(name: str, default: str | None) -> str:
            variable = re.sub(r"\W", "_", name.replace("-", "")).upper()
            return configured(variable) if default is None else or_default(variable, default)

        return self._file.settings.filled(text, unset)

    def _made(self, call: Call) -> list[str]:
        name, arguments, owner = call.name, call.arguments, call.owner.name if call.owner else ""
        if call.target:
            return [UNKNOWN]
        if (name, owner) == ("getenv", "System") and arguments:
            return [configured(only(self.of(arguments[0])))]
        if (name, owner) == ("format", "String") and arguments:
            return self._formatted(arguments[0], arguments[1:])
        makes_address = owner in ("URI", "URL") and name in ("create", facts.CONSTRUCTOR)
        if makes_address and len(arguments) == 1:
            return self.of(arguments[0])
        if call.receiver is None:
            return [UNKNOWN]
        chain = self._file.chain(call.value)
        start = chain[-1]
        if start.owner and start.owner.name in _BUILDERS and start.name in _BUILDER_STARTS:
            return self.built(chain)
        if name == "getOrDefault" and len(arguments) == 2 and start.name == "getenv":
            return [or_default(only(self.of(arguments[0])), it) for it in self.of(arguments[1])]
        if name == "formatted":
            return self._formatted(call.receiver, arguments)
        if name == "concat" and len(arguments) == 1:
            return joined(map(self.of, (call.receiver, *arguments)))
        return self.of(call.receiver) if name in _UNCHANGED else [UNKNOWN]

    def _formatted(self, pattern: int, arguments: Sequence[int]) -> list[str]:
        first, *rest = _FORMAT.split(only(self.of(pattern)))
        if len(rest) != len(arguments):
            return [UNKNOWN]
        pairs = zip(arguments, rest, strict=True)
        return joined([[first], *(it for value, text in pairs for it in (self.of(value), [text]))])

    def built(self, chain: Sequence[Call]) -> list[str]:
        """The address that a chain of calls on a `UriBuilder` makes."""
        pieces: list[list[str]] = []
        for call in reversed(chain):
            if call.name in (*_BUILDER_STARTS, "path") and call.arguments:
                pieces.append(self.of(call.arguments[0]))
            elif call.name in ("pathSegment", "segment"):
                pieces += [it for value in call.arguments for it in (["/"], self.of(value))]
            elif call.name in ("host", "replacePath", "uri"):
                return [UNKNOWN]
        return [templated(it) for it in joined(pieces)] if pieces else [UNKNOWN]
