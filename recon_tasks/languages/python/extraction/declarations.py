"""What a file tells other files: its symbols, without slots. Internal.

Each declaration is encoded alone, so that an edit disturbs only the files that read that one.
"""

from collections import defaultdict

from msgspec.msgpack import Encoder

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction.addresses import is_path, may_be_address
from recon_tasks.languages.python.extraction.outline import Member, Outline
from recon_tasks.languages.python.extraction.slots import Slots
from recon_tasks.languages.python.extraction.writer import Writer
from recon_tasks.languages.python.facts import (
    Call,
    Defined,
    Definition,
    Either,
    Literal,
    Quoted,
    Symbol,
    Var,
)

_NEVER_WRAP = frozenset((
    "staticmethod", "classmethod", "property", "abstractmethod", "abc.abstractmethod", "overload",
    "override", "final",
))  # fmt: skip

_VARIABLE = frozenset((Var, Either))
_NONE = Literal("None")

encode = Encoder().encode


def declare(outline: Outline, slots: Slots) -> dict[str, object]:
    """The declarations of a file that has been read."""
    table = slots.table
    for name, slot in outline.assigned_elsewhere:
        member = outline.members[name]
        if type(table[slot]) not in (facts.Import, facts.Defined):
            slot = slots.add(Var(name, slot))
        member.bound = slots.either([member.bound, slot]) if member.bound else slot
    for name, overloads in outline.overloads.items():
        if header := outline.members[name].function:
            header.overloads = tuple(overloads)
    return _Declarations(outline, slots).all()


class _Declarations:
    def __init__(self, outline: Outline, slots: Slots) -> None:
        self._outline, self._slots, self._table = outline, slots, slots.table
        self._writer = Writer(slots.table, outline.definitions)
        self._found: dict[str, object] = {}
        self._lists: dict[str, list[object]] = defaultdict(list)
        self._computed_fields: set[str] = set()
        self._values = {  # of each variable's last bindings
            name: values
            for name, member in outline.members.items()
            if type(slots.table[member.bound]) in _VARIABLE
            and (values := _settle(name, member, slots))
        }

    def all(self) -> dict[str, object]:
        outline, found = self._outline, self._found
        for name, member in outline.members.items():
            definition = outline.definitions.get(name)
            if definition is None:
                kind = "attribute" if member.on_instance and not member.bound else "unlisted"
            else:
                kind = self._list(name, member, definition)
            self._bind(name, member, kind)
            if (
                member.function
                or member.cls
                or member.written
                or member.on_instance
                or name in self._values
            ):
                self._symbol(name, member, kind)
        for name, returned in outline.results.items():
            if returned:
                self._result(name, returned)
        found.update(self._lists)
        if outline.stars:
            found[facts.STARS] = encode(outline.stars)
        if outline.main_blocks:
            found[facts.MAIN] = True
        return found

    def _list(self, name: str, member: Member, definition: Definition) -> str:
        """Add a definition to the lists of its class or module. Gives its kind."""
        owner, _, last = name.rpartition(".")
        kind, header, lists = definition.kind, member.function, self._lists
        if kind != "class" and kind != "variable":
            kind = (header and header.binding) or "function"
        if definition.decorators and _is_computed_field(definition):
            self._computed_fields.add(name)
            lists[owner + facts.FIELDS].append(last)
        elif kind == ("variable" if owner else "class"):
            lists[owner + facts.FIELDS].append(last)
        elif not owner and kind == "function" and not name.startswith("_"):
            lists[facts.FUNCTIONS].append(name)
        if header is None:
            return kind
        if header.decorators:
            lists[owner + facts.DECORATED].append(last)
            if not _NEVER_WRAP.issuperset(definition.decorators):
                self._found[name + facts.WRAPPED] = True
        if owner and last[0].isupper():
            lists[owner + facts.CAPITALS].append(last)
        if definition.returned and may_be_address(last, definition.returned, self._table):
            address = self._writer.address(name, header, definition.returned)
            self._found[name + facts.ADDRESS] = encode(address)
        return kind

    def _bind(self, name: str, member: Member, kind: str) -> None:
        """Declare a name's kind, and what it is bound to if that is anything but itself."""
        bound, later_stars = self._table[member.bound], 0
        if self._outline.stars and member.stars >= 0 and "." not in name:
            later_stars = len(self._outline.stars) - member.stars
        if type(bound) is facts.Import:
            if bound.name and "." not in name:
                self._lists[facts.IMPORTS].append((name, bound.module, bound.level))
            self._found[name] = kind, encode(bound), later_stars
            return
        is_itself = (type(bound) is Defined or type(bound) is Var) and bound.name == name
        if (is_itself or not member.bound) and not later_stars:
            self._found[name] = kind
        else:
            self._found[name] = kind, encode(self._writer.value(member.bound)), later_stars

    def _symbol(self, name: str, member: Member, kind: str) -> None:
        writer, symbol = self._writer, Symbol()
        if member.function is not None:
            symbol.function = writer.function(member.function)
        if member.cls is not None:
            symbol.cls = writer.cls(member.cls)
        if values := self._values.get(name):
            is_one = len(values) == 1
            symbol.value = writer.value(values[0]) if is_one else Either(writer.values(values))
            symbol.has_value = True
            if kind == "variable":
                self._outline.definitions[name].returned = values
                if "." in name and (subject := _subject(values[-1], self._slots)):
                    self._lists[facts.MADE_FROM + subject].append(name)
        if member.written:
            symbol.annotation, symbol.written = writer.value(member.annotation), member.written
        if member.on_instance:
            symbol.on_instance = writer.type(member.on_instance)
            if len(member.on_instance) == 1 and is_path(member.on_instance[0], self._table):
                symbol.address = writer.value(member.on_instance[0])
        self._found[name + facts.SYMBOL] = encode(symbol)

    def _result(self, name: str, returned: list[int]) -> None:
        if name in self._computed_fields:
            result = self._writer.value(self._slots.either(returned))
        else:
            result = self._writer.type(returned)
        if result is not None and result != _NONE:
            self._found[name + facts.RETURNS] = encode(result)


def _is_computed_field(definition: Definition) -> bool:
    """Whether a method stands in for an assignment in its class, so that its value matters."""
    return any("declared_attr" in it for it in definition.decorators)


def _subject(value: int, slots: Slots) -> str:
    """The last name, in lower case, of what a call is given first."""
    call = slots.table[value]
    if type(call) is not Call:
        return ""
    first = slots.at(call.arguments[0] if call.arguments else dict(call.keywords).get("to"))
    if type(first) is Call and not first.arguments:
        first = slots.at(first.function)
    if type(first) is Quoted:
        first = first.text
    name = first.value if type(first) is Literal else getattr(first, "name", first)
    last = name.rpartition(".")[2] if type(name) is str else ""
    return last.lower() if last.isidentifier() else ""


def _settle(name: str, member: Member, slots: Slots) -> tuple[int, ...]:
    """Take the values out of a variable's last bindings, which its symbol now speaks for."""
    bound = slots.table[member.bound]
    choices = bound.options if type(bound) is Either else (member.bound,)
    values = []
    for variable in map(slots.at, choices):
        if type(variable) is Var and variable.name == name and type(variable.value) is int:
            values.append((variable, variable.value))
    if len(values) == 1:
        variable, value = values[0]
        variable.value, variable.last = None, value
        return (value,)
    if values:
        # Each is still needed by the code that follows it in its own branch.
        others = [slot for slot in choices if type(slots.at(slot)) is not Var]
        member.bound = slots.add(Either((*others, slots.add(Var(name)))))
    return tuple([value for _, value in values])
