"""What the language's own library does with the project's values. Internal.

It knows just enough to follow a value through arrays, maps, sets and promises.
"""

from recon_tasks.languages.typescript.linking.values import (
    Builtin,
    Callback,
    Either,
    Property,
    Row,
    Value,
    either,
)

GLOBALS = frozenset((
    "AbortController", "Array", "ArrayBuffer", "BigInt", "Blob", "Boolean", "Buffer", "DataView",
    "Date", "Error", "FormData", "Function", "Headers", "Intl", "JSON", "Map", "Math", "Number",
    "Object", "Promise", "Proxy", "RangeError", "Reflect", "RegExp", "Request", "Response", "Set",
    "String", "Symbol", "SyntaxError", "TextDecoder", "TextEncoder", "TypeError", "URL",
    "URLSearchParams", "Uint8Array", "WeakMap", "WeakRef", "WeakSet", "alert", "atob", "btoa",
    "cancelAnimationFrame", "clearImmediate", "clearInterval", "clearTimeout", "console", "crypto",
    "decodeURI", "decodeURIComponent", "document", "encodeURI", "encodeURIComponent", "fetch",
    "isFinite", "isNaN", "localStorage", "location", "navigator", "parseFloat", "parseInt",
    "performance", "process", "queueMicrotask", "requestAnimationFrame", "sessionStorage",
    "setImmediate", "setInterval", "setTimeout", "structuredClone",
))  # fmt: skip
"""Names that the runtime provides, so that a call to one is not reported as unresolved."""

GLOBAL_OBJECTS = ("globalThis", "window", "self", "global")

SAME_MEMBERS = ("Readonly", "Partial", "Required", "NonNullable", "Omit", "Pick", "NoInfer")
"""Utility types whose members are those of their first argument."""

FUNCTIONS = frozenset((
    "Object.freeze", "Object.seal", "Object.values", "Object.entries", "structuredClone",
    "Array.from", "Promise.resolve", "Promise.all",
))  # fmt: skip
"""Those of which `function_result` knows."""

_FAMILIES = {
    "Array": "Array", "ReadonlyArray": "Array", "ArrayLike": "Array", "Iterable": "Array",
    "IterableIterator": "Array", "AsyncIterable": "Array", "Generator": "Array",
    "AsyncGenerator": "Array", "Set": "Set", "ReadonlySet": "Set", "Map": "Map",
    "ReadonlyMap": "Map", "WeakMap": "Map", "Promise": "Promise", "PromiseLike": "Promise",
    "Record": "Record", "WeakRef": "WeakRef", "String": "String", "Number": "Number",
    "Boolean": "Boolean",
}  # fmt: skip
_GIVE_ITEM = ("at", "find", "findLast", "pop", "shift", "deref")
_GIVE_ITEMS = (
    "concat", "filter", "reverse", "slice", "sort", "splice", "toReversed", "toSorted", "values",
)  # fmt: skip
_VISIT = (
    "every", "filter", "find", "findIndex", "findLast", "findLastIndex", "flatMap", "forEach",
    "map", "some", "then",
)  # fmt: skip


def builtin(name: str, arguments: tuple[Value, ...]) -> Value:
    """A value of the global type `name`. A project may declare any global that is not listed."""
    if name in SAME_MEMBERS:
        return arguments[0] if arguments else None
    if name == "Awaited":
        return awaited(arguments[0]) if arguments else None
    if name in _FAMILIES or name in GLOBALS:
        return Builtin(_FAMILIES.get(name, name), arguments)
    return None


def array(item: Value) -> Builtin:
    return Builtin("Array", (item,))


def awaited(value: Value) -> Value:
    if type(value) is Either:
        return either(map(awaited, value.options))
    if type(value) is Builtin and value.name == "Promise":
        return awaited(_argument(value, 0))
    return value


def item(value: Value, position: int | None = None) -> Value:
    """What subscripting gives."""
    match value:
        case None:
            return None
        case Row(items) if position is not None:
            return items[position] if position < len(items) else None
        case Row(items):
            return either(items)
        case Builtin("Array" | "Set" | "WeakRef"):
            return _argument(value, 0)
        case Builtin("Record" | "Map"):
            return _argument(value, 1)
        case Either(options):
            return either(item(option, position) for option in options)
    return None


def each(value: Value) -> Value:
    """What `for … of` gives."""
    if type(value) is Builtin and value.name == "Map":
        return Row((_argument(value, 0), _argument(value, 1)))
    return item(value)


def method_result(method: Property, callback_result: Value) -> Value:
    owner, name = method.owner, method.name
    if type(owner) is Builtin and owner.name == "Promise":
        if name == "then":
            return Builtin("Promise", (awaited(callback_result),))
        return owner if name == "finally" else None
    if type(owner) is Builtin and owner.name == "Map":
        if name in ("keys", "entries"):
            return array(_argument(owner, 0) if name == "keys" else each(owner))
        if name == "get":
            return item(owner)
    if name in _GIVE_ITEM:
        return item(owner)
    if name in _GIVE_ITEMS and item(owner):
        return array(item(owner))
    return array(callback_result) if name == "map" else None


def function_result(name: str, first: Value) -> Value:
    """What a global function gives for its first argument."""
    match name:
        case "Object.freeze" | "Object.seal" | "structuredClone":
            return first
        case "Array.from":
            return array(each(first))
        case "Object.values":
            return array(item(first))
        case "Object.entries":
            return array(Row((Builtin("String"), item(first))))
        case "Promise.resolve":
            return Builtin("Promise", (awaited(first),))
        case "Promise.all" if isinstance(first, Row):
            return Builtin("Promise", (Row(tuple(map(awaited, first.items))),))
        case "Promise.all":
            return Builtin("Promise", (array(awaited(each(first))),))
    return None


def callback(method: Property) -> Value:
    """The function that a method takes as its first argument."""
    owner = method.owner
    is_promise = type(owner) is Builtin and owner.name == "Promise"
    element = awaited(owner) if is_promise else item(owner)
    if method.name in ("sort", "toSorted"):
        return Callback((element, element))
    if method.name in ("reduce", "reduceRight"):
        return Callback((None, element))
    return Callback((element,)) if method.name in _VISIT else None


def _argument(value: Builtin, position: int) -> Value:
    return value.arguments[position] if position < len(value.arguments) else None
