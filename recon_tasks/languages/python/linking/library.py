"""What is known of the standard library: containers, and what passes a type on. Internal."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from recon_tasks.languages.python.linking.values import (
    External,
    Instance,
    Value,
    builtin,
    class_of,
    options,
    union,
)

OBJECT = External("builtins.object")
OBJECT_MEMBERS = frozenset((
    "__init__", "__new__", "__init_subclass__", "__setattr__", "__getattribute__", "__delattr__",
    "__repr__", "__str__", "__format__", "__eq__", "__ne__", "__hash__", "__reduce__",
    "__reduce_ex__", "__getstate__", "__dir__", "__dict__", "__doc__", "__name__",
))  # fmt: skip

_FORM_MODULES = ("typing", "typing_extensions", "collections.abc", "collections", "builtins")
_SHAPES = {
    **dict.fromkeys((
        "list", "List", "set", "Set", "frozenset", "FrozenSet", "deque", "Deque", "Sequence",
        "MutableSequence", "AbstractSet", "MutableSet", "Collection", "Iterable", "Reversible",
        "KeysView", "ValuesView", "AsyncIterable",
    ), "items"),
    **dict.fromkeys((
        "generator", "Iterator", "Generator", "AsyncIterator", "AsyncGenerator",
    ), "iterator"),
    **dict.fromkeys((
        "dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict", "OrderedDict",
        "ChainMap", "types.MappingProxyType", "weakref.WeakValueDictionary",
    ), "mapping"),
    **dict.fromkeys(("Awaitable", "Coroutine", "asyncio.Task", "asyncio.Future"), "awaitable"),
    **dict.fromkeys((
        "ContextManager", "AsyncContextManager", "contextlib.AbstractContextManager",
        "contextlib.AbstractAsyncContextManager",
    ), "manager"),
    **dict.fromkeys(("asyncio.Queue", "queue.Queue", "queue.SimpleQueue"), "queue"),
    "tuple": "tuple", "Tuple": "tuple", "Callable": "callable", "contextvars.ContextVar": "cell",
}  # fmt: skip

ENUMS = frozenset(f"enum.{it}" for it in ("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"))

_LOWER_CASE_CLASSES = frozenset((
    "str", "bytes", "int", "float", "bool", "object", "bytearray", "defaultdict", "deque",
    "datetime.datetime", "datetime.date", "datetime.time", "datetime.timedelta", "socket.socket",
))  # fmt: skip

# Their public members are the same in every supported Python.
_BUILTIN_CLASSES = {it.__name__: it for it in (dict, list, set, frozenset, tuple, str, type)}
_WITHOUT_MEMBERS = frozenset(("Generic", "Protocol", "abc.ABC"))
_TEST_CASE = frozenset((
    "setUp", "tearDown", "setUpClass", "tearDownClass", "addCleanup", "addClassCleanup", "run",
    "doCleanups", "doClassCleanups", "enterContext", "enterClassContext", "subTest", "skipTest",
    "fail", "failureException", "id", "debug", "shortDescription", "addTypeEqualityFunc", "maxDiff",
    "longMessage", "countTestCases", "defaultTestResult", "__init__", "__call__", "__str__",
    *(f"assert{it}" for it in (
        "Equal", "NotEqual", "True", "False", "Is", "IsNot", "IsNone", "IsNotNone", "In", "NotIn",
        "IsInstance", "NotIsInstance", "Raises", "RaisesRegex", "Warns", "WarnsRegex", "Logs",
        "NoLogs", "AlmostEqual", "NotAlmostEqual", "Greater", "GreaterEqual", "Less", "LessEqual",
        "Regex", "NotRegex", "CountEqual", "MultiLineEqual", "SequenceEqual", "ListEqual",
        "TupleEqual", "SetEqual", "DictEqual", "StartsWith", "NotStartsWith", "EndsWith",
        "NotEndsWith", "HasAttr", "NotHasAttr", "IsSubclass", "NotIsSubclass",
    )),
))  # fmt: skip

ANY_LENGTH = External("builtins.Ellipsis")
"""The second argument of `tuple[X, ...]`."""


@lru_cache(1 << 12)
def short(name: str) -> str:
    """A name without its module, if that is `typing`, `builtins` or the like."""
    module, _, last = name.rpartition(".")
    return last if module in _FORM_MODULES else name


@lru_cache(1 << 12)
def has_member(cls: str, name: str) -> bool | None:
    """Whether a class outside the project has a member. None if that is not known."""
    form = short(cls)
    if form in _WITHOUT_MEMBERS:
        return False
    if cls in ("unittest.TestCase", "unittest.case.TestCase"):
        return name in _TEST_CASE or (None if name.startswith("_") and name[1:2] != "_" else False)
    if cls in ENUMS:
        return None if name.startswith("_") else name in ("name", "value")
    if cls.startswith("builtins.") and not name.startswith("__"):
        if form in _BUILTIN_CLASSES:
            return hasattr(_BUILTIN_CLASSES[form], name)
        if form.endswith(("Error", "Exception", "Warning")):
            return name in ("args", "with_traceback", "add_note")
    return None


@lru_cache(1 << 12)
def is_class(name: str) -> bool:
    """Whether calling this gives an instance of it, going by the convention for class names."""
    last = name.rpartition(".")[2]
    return (last[:1].isupper() and not last.isupper()) or short(name) in _LOWER_CASE_CLASSES


def shape(value: Value) -> str | None:
    """Which kind of container an instance is."""
    if type(value) is Instance and type(value.cls) is External:
        return _SHAPES.get(short(value.cls.name))
    return None


def is_opaque(value: Value) -> bool:
    """Whether a value is an instance of a class outside the project that is no container."""
    return type(value) is Instance and type(value.cls) is External and not shape(value)


def argument(instance: Instance, position: int) -> Value:
    arguments = instance.arguments
    return arguments[position] if -len(arguments) <= position < len(arguments) else None


def element(container: Instance) -> Value:
    """What iterating over a container gives."""
    kind = shape(container)
    if kind == "tuple":
        return union(it for it in container.arguments if it != ANY_LENGTH)
    return argument(container, 0) if kind in ("items", "iterator", "mapping") else None


def item(container: Instance, position: int | None) -> Value:
    """What indexing a container gives. `position` is the index, if that is a known number."""
    kind = shape(container)
    if kind == "tuple" and position is not None and ANY_LENGTH not in container.arguments:
        return argument(container, position)
    return argument(container, 1) if kind == "mapping" else element(container)


def method_result(container: Instance, name: str, arguments: Sequence[Value]) -> Value:
    kind = shape(container)
    if kind is None or name == "copy":
        return container if kind else None
    if kind == "mapping":
        key, value = argument(container, 0), argument(container, 1)
        if name in ("get", "pop", "setdefault"):
            return value and union([value, *arguments[1:2]])
        if name == "__getitem__":
            return value
        views = {"keys": key, "values": value, "items": builtin("tuple", key, value)}
        return builtin("list", views[name]) if name in views else None
    if kind == "queue" and name == "get" and container.cls.name.startswith("asyncio"):
        return awaitable(argument(container, 0))
    if kind in ("queue", "cell"):
        return argument(container, 0) if name in ("get", "get_nowait") else None
    if kind == "awaitable":
        return argument(container, -1) if name == "result" else None
    if name == "__iter__":
        return builtin("generator", element(container))
    return element(container) if name in ("pop", "popleft", "__next__", "__getitem__") else None


def awaitable(result: Value) -> Value:
    return result and Instance(External("typing.Awaitable"), (result,))


_COLLECTORS = {
    "list": "list", "sorted": "list", "deque": "list", "set": "set", "frozenset": "frozenset",
    "reversed": "generator", "iter": "generator",
}  # fmt: skip
_IDENTITIES = frozenset((
    "copy.copy", "copy.deepcopy", "dataclasses.replace", "functools.partial",
    "asyncio.create_task", "asyncio.wait_for", "asyncio.shield",
))  # fmt: skip
_OTHERS = frozenset((
    "tuple", "dict", "filter", "enumerate", "zip", "itertools.chain", "next", "min", "max", "type",
    "contextlib.closing",
))  # fmt: skip


def passes_types(form: str) -> bool:
    """Whether `function_result` knows this function."""
    return form in _COLLECTORS or form in _IDENTITIES or form in _OTHERS


def function_result(form: str, arguments: Sequence[Value], each: Callable[[Value], Value]) -> Value:
    """What a call gives. `each` says what iterating over a value gives."""
    first = arguments[0] if arguments else None
    if form in _COLLECTORS:
        return builtin(_COLLECTORS[form], each(first))
    match form:
        case "tuple":
            return builtin("tuple", each(first), ANY_LENGTH)
        case "dict":
            return union(it for it in options(first) if shape(it) == "mapping") or builtin("dict")
        case "filter":
            return builtin("generator", each(arguments[-1] if arguments else None))
        case "enumerate":
            return builtin("generator", builtin("tuple", builtin("int"), each(first)))
        case "zip":
            return builtin("generator", builtin("tuple", *map(each, arguments)))
        case "itertools.chain":
            return builtin("generator", union(map(each, arguments)))
        case "next":
            return union([each(first), *arguments[1:2]])
        case "min" | "max":
            return each(first) if len(arguments) == 1 else union(arguments)
        case "type":
            return class_of(first) if len(arguments) == 1 else None
        case "contextlib.closing":
            return Instance(External("typing.ContextManager"), (first,))
    return first
