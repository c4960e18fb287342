"""The members that Lombok generates, as symbols with the tag `generated`. Internal.

Each stands at the line of its field or class. As in Lombok, a method is left out if the class has
one of that name with as many parameters. `lombok.config` is not read.
"""

from collections.abc import Sequence

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.extraction.outline import Outline, Owner
from recon_tasks.languages.java.facts import (
    Annotation,
    Field,
    Head,
    Member,
    Method,
    Symbol,
    Written,
)

_LOGGERS = {
    "Slf4j": "org.slf4j.Logger",
    "XSlf4j": "org.slf4j.ext.XLogger",
    "Log": "java.util.logging.Logger",
    "Log4j": "org.apache.log4j.Logger",
    "Log4j2": "org.apache.logging.log4j.Logger",
    "CommonsLog": "org.apache.commons.logging.Log",
    "JBossLog": "org.jboss.logging.Logger",
    "Flogger": "com.google.common.flogger.FluentLogger",
}
_VOID, _BOOLEAN = Written("void"), Written("boolean")
_OBJECT, _STRING = Written("java.lang.Object"), Written("java.lang.String")
_STATIC = facts.PUBLIC | facts.STATIC

_Marks = dict[str, dict[str, str]]
"""The arguments of Lombok's annotations on one definition, by their simple names."""


class Lombok:
    def __init__(self, outline: Outline, owner: Owner, annotations: Sequence[Annotation]) -> None:
        self._outline, self._owner = outline, owner
        self._line = outline.symbols[owner.symbol].line
        self._marks = self._read(annotations)
        self._fields = [it for it in owner.fields if not it.flags & facts.STATIC]

    def _read(self, annotations: Sequence[Annotation]) -> _Marks:
        declared, found = self._outline.declarations, {}
        has_wildcard = any(it.startswith("lombok") for it in declared.get(facts.WILDCARDS, ()))
        for it in annotations:
            name = declared.get(facts.IMPORT + it.name, it.name)
            if name.startswith("lombok.") or (has_wildcard and "." not in name):
                values = ((key, each[0].pieces) for key, each in it.arguments if each)
                found[name.rpartition(".")[2]] = {k: v[0].text for k, v in values if v}
        return found

    def generate(self) -> None:
        marks, owner = self._marks, self._owner
        for field in owner.fields:
            if marks or field.annotations:
                self._accessors(field)
        for method in owner.methods:
            if (options := self._read(method.annotations).get("Builder")) is not None:
                made = [Member(it.name, "", 0, it.type, it.annotations) for it in method.parameters]
                self._builder(options, made, method.type or owner.type)
        for name in ("Builder", "SuperBuilder"):
            if name in marks:
                self._builder(marks[name], self._fields, owner.type, inherits=name != "Builder")
        if marks:
            self._constructors()
            self._of_objects()
        for name in sorted(marks.keys() & _LOGGERS):
            logger = Field("", facts.PRIVATE | facts.STATIC, Written(_LOGGERS[name]))
            self._outline.add_field(owner.key, "log", logger)

    def _accessors(self, field: Member) -> None:
        own, owner, type = self._read(field.annotations), self._owner, field.type or _OBJECT
        marks = own if field.flags & facts.STATIC else self._marks | own
        style = (self._marks | own).get("Accessors", {})
        is_fluent = style.get("fluent") == "true"
        is_chained = style.get("chain", str(is_fluent).lower()) == "true"
        name = field.name
        if type == _BOOLEAN and name.startswith("is") and name[2:3].isupper():
            name = name[2:]
        name, is_final = name[:1].upper() + name[1:], field.flags & facts.FINAL
        getter = field.name if is_fluent else f"is{name}" if type == _BOOLEAN else f"get{name}"
        flags = facts.PUBLIC | field.flags & facts.STATIC
        if _asks(marks, "Getter", "Data", "Value"):
            self._method(owner, getter, type, (), [field], flags)
        if _asks(marks, "Setter", "Data") and not is_final:
            setter = field.name if is_fluent else f"set{name}"
            self._method(
                owner, setter, owner.type if is_chained else _VOID, (type,), [field], flags
            )
        if _asks(marks, "With"):
            self._method(owner, f"with{name}", owner.type, (type,), [field])

    def _constructors(self) -> None:
        marks, owner = self._marks, self._owner
        is_value = "Value" in marks
        open_fields = [
            it
            for it in self._fields
            if not (it.name in owner.initialized and (is_value or it.flags & facts.FINAL))
        ]
        required = [
            it
            for it in open_fields
            if it.name not in owner.initialized
            and (it.flags & facts.FINAL or "NonNull" in self._read(it.annotations))
        ]
        kinds = {
            "NoArgsConstructor": [],
            "RequiredArgsConstructor": required,
            "AllArgsConstructor": open_fields,
        }
        if not (kinds.keys() & marks or self._outline.methods(owner.key, facts.CONSTRUCTOR)):
            implying = next((it for it in ("Value", "Builder") if it in marks), "Data")
            kinds = {implying: required if implying == "Data" else open_fields}
        for kind in (it for it in kinds if it in marks):
            types = tuple(it.type or _OBJECT for it in kinds[kind])
            self._outline.add_method(
                owner.key, facts.CONSTRUCTOR, Method("", facts.PUBLIC, None, types)
            )
            if factory := marks[kind].get("staticName") or marks[kind].get("staticConstructor"):
                self._method(owner, factory, Written(owner.name), types, kinds[kind], _STATIC)

    def _of_objects(self) -> None:
        if _asks(self._marks, "ToString", "Data", "Value"):
            self._method(self._owner, "toString", _STRING, (), self._fields)
        if _asks(self._marks, "EqualsAndHashCode", "Data", "Value"):
            self._method(self._owner, "equals", _BOOLEAN, (_OBJECT,), self._fields)
            self._method(self._owner, "hashCode", Written("int"), (), self._fields)

    def _builder(
        self,
        options: dict[str, str],
        fields: Sequence[Member],
        made: Written,
        *,
        inherits: bool = False,
    ) -> None:
        outline, owner = self._outline, self._owner
        name = options.get("builderClassName") or f"{made.name.rpartition('.')[2]}Builder"
        key, base = f"{owner.key}.{name}", outline.heads[owner.key].superclass
        if key in outline.heads:  # written in part by hand
            symbol = next(at for at, it in enumerate(outline.symbols) if it.key == key)
        else:
            key = outline.key(owner.key, name)
            simple = base.name.rpartition(".")[2] if base else ""
            base = Written(f"{base.name}.{simple}Builder") if base and inherits else None
            outline.add_class(key, name, Head("class", owner.key, _STATIC, base))
            line, tags = self._line, ("static", "generated")
            symbol = outline.add(
                Symbol("class", name, key, owner.symbol, key, line, line, f"class {name}", "", tags)
            )
        # A `@SuperBuilder`'s methods give the builder that they are called on.
        type = Written(name)
        builder, result = Owner(symbol, key, name, "class", type), facts.SELF if inherits else type
        prefix = options.get("setterPrefix", "")
        for it in fields:
            given, capital = it.type or _OBJECT, it.name[:1].upper() + it.name[1:]
            self._method(builder, prefix + capital if prefix else it.name, result, (given,), [it])
            if (singular := self._read(it.annotations).get("Singular")) is not None:
                one = singular.get("value") or _singular(it.name)
                self._method(builder, one, result, given.arguments, [it])
                self._method(builder, f"clear{capital}", result, (), [it])
        self._method(builder, options.get("buildMethodName", "build"), Written(made.name), (), [])
        if factory := options.get("builderMethodName", "builder"):
            self._method(owner, factory, type, (), [], _STATIC)
        if options.get("toBuilder") == "true":
            self._method(owner, "toBuilder", type, (), fields)

    def _method(
        self,
        owner: Owner,
        name: str,
        result: Written,
        parameters: tuple[Written, ...],
        fields: Sequence[Member],
        flags: int = facts.PUBLIC,
    ) -> None:
        outline = self._outline
        others = outline.methods(owner.key, name)
        if any(len(it.parameters) == len(parameters) for it in others):
            return
        is_taken = others or name in owner.lines
        owner.overloads[name] = 2 if is_taken else 1
        key = outline.method_key(owner, name, parameters)
        outline.add_method(owner.key, name, Method(key, flags, result, parameters))
        line = self._owner.lines.get(fields[0].name, self._line) if len(fields) == 1 else self._line
        symbol = Symbol("method", name, key, owner.symbol, owner.key, line, line)
        shown = owner.type if result is facts.SELF else result
        symbol.signature = f"{shown} {name}({', '.join(map(str, parameters))})"
        symbol.tags = ("static",) * bool(flags & facts.STATIC) + ("generated",)
        symbol.uses = tuple(it.key for it in fields if it.key)
        outline.add(symbol)


def _asks(marks: _Marks, name: str, *implying: str) -> bool:
    if name in marks:
        return not marks[name].get("value", "").endswith("NONE")
    return any(it in marks for it in implying)


def _singular(name: str) -> str:
    for plural, singular in (("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch")):
        if name.endswith(plural):
            return name.removesuffix(plural) + singular
    return name.removesuffix("s")
