"""pytest and unittest: which code is a test, and which fixtures each test uses. Internal."""

from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Definition
from recon_tasks.languages.python.frameworks import collection
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.extension import Extension, Output, Source
from recon_tasks.languages.python.linking.resolver import Resolver
from recon_tasks.languages.python.linking.values import Class, Function, Module, Value
from recon_tasks.languages.python.linking.written import Invocation, Written

_FIXTURE = frozenset((
    "pytest.fixture", "pytest.yield_fixture", "pytest_asyncio.fixture", "_pytest.fixtures.fixture",
))  # fmt: skip
_NAMING = {f"pytest.mark.{it}": it for it in ("usefixtures", "parametrize")}
_ORIGIN = itemgetter(1, 2)  # of an imported name
_Mark = tuple[str, Invocation]
_TEST_FOLDERS = frozenset(("tests", "test"))


class _Fixtures(NamedTuple):
    """The fixtures of one class or module, under the names that tests ask for."""

    named: dict[str, Function]
    automatic: list[str]  # those with `autouse`


def _is_collected(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.startswith("test_") or name.endswith("_test.py") or name == "tests.py"


@lru_cache(1 << 12)
def is_test_code(path: str) -> bool:
    """A folder named `test` counts only at the top: further down, it is often a library's API."""
    *folders, name = path.split("/")
    in_folder = "tests" in folders or not _TEST_FOLDERS.isdisjoint(folders[:1])
    return in_folder or name == "conftest.py" or _is_collected(path)


def _link(source: Source, output: Output) -> None:
    resolver, path = source.resolver, source.path
    rules = collection.rules_for(resolver.lookups, path)
    is_taken = rules.takes_file(path)
    is_in_tests = is_test_code(path)
    is_off = (is_taken or is_in_tests) and collection.switch(resolver, path, "") is False
    collected = {"": "pytest" if is_taken and not is_off else ""}  # who collects from each scope
    reachable: dict[str, list[_Fixtures]] = {}  # the tests of one class share theirs

    def scopes(owner: str) -> list[_Fixtures]:
        if owner not in reachable:
            reachable[owner] = _scopes(resolver, path, owner)
        return reachable[owner]

    asks_by_name = is_in_tests and "getfixturevalue" in source.attributes
    tagged: dict[str, list[str]] = {}
    for definition in source.definitions:
        owner, _, name = definition.name.rpartition(".")
        tags = ["test"] if is_in_tests or collected.get(owner) == "unittest" else []
        if definition.kind == "class" and owner in collected:
            cls = Class(path, definition.name)
            is_named = name.startswith("Test") or name.endswith(("Test", "Tests"))
            if (is_in_tests or is_taken or is_named) and collection.is_test_case(resolver, cls):
                is_on = not is_off and collection.switch(resolver, path, cls.name) is not False
                collected[cls.name], tags = "unittest", ["test", *["test_case"] * is_on]
            elif collected[owner] and collection.is_plain_test_class(resolver, rules, cls, name):
                collected[cls.name], tags = "pytest", ["test", "test_case"]
                collection.note_patterns(output, rules, cls)
        elif definition.kind in ("function", "method"):
            decorators = definition.decorators and source.decorators(definition)
            if collected.get(owner) == "unittest":
                is_test = name.startswith("test") or name == "runTest"
            else:
                is_test = bool(collected.get(owner)) and rules.takes_function(name)
            if decorators and any(_fixture_call(it) for _, it in decorators):
                tags = ["test", "fixture"]
                _use_fixtures(output, definition, scopes(owner), is_test=False)
            elif is_test:
                tags = ["test", "test_case"]
                _use_fixtures(output, definition, scopes(owner), is_test=True)
            elif is_in_tests and rules.takes_function(name):  # it may be inherited or imported
                _use_fixtures(output, definition, scopes(owner), is_test=True)
        if asks_by_name and definition.kind in ("function", "method"):
            _use_named_fixtures(source, output, definition, scopes(owner))
        tagged[definition.name] = tags
    # A project's own pattern, such as `*.py`, makes test code only of a file that has tests.
    has_tests = is_taken and any("test_case" in tags for tags in tagged.values())
    for name, tags in tagged.items():
        if tags or has_tests:
            output.tag(output.id(name), *(tags or ["test"]))
    if collected[""]:
        collection.note_imported_tests(output, rules)
    if rules.doctests and any(">>>" in it.docstring for it in source.definitions):
        output.notes.append(("doctests", True))


def _use_named_fixtures(
    source: Source, output: Output, it: Definition, scopes: list[_Fixtures]
) -> None:
    """Those that `request.getfixturevalue` is asked for."""
    frame, numbers, function = source.frame, iter(it.sites), Function(source.path, it.name)
    for kind, line, slot in zip(numbers, numbers, numbers, strict=True):
        call = frame.slots[slot] if kind == facts.CALL else None
        if type(call) is facts.Call and call.arguments and _asks(frame.expression(call.function)):
            for choice in source.written(call.arguments[0]).choices():
                if fixture := _find(scopes, choice.text() or "", function):
                    output.edge(function.id, "uses", fixture.id, line)


def _asks(term: facts.Term) -> bool:
    return type(term) is facts.Attribute and term.name == "getfixturevalue"


def _fixture_call(decorator: Written) -> dict[str, Written] | None:
    """The options of a decorator that makes a fixture, with itself under the empty name."""
    call = decorator.call()
    if (call.function if call else decorator).qualname not in _FIXTURE:
        return None
    return {"": decorator, **(call.keywords if call else {})}


def _use_fixtures(
    output: Output, it: Definition, scopes: list[_Fixtures], *, is_test: bool
) -> None:
    if not scopes:
        return
    resolver, function = output.resolver, Function(output.path, it.name)
    names = [name for scope in scopes for name in scope.automatic if is_test]
    for name, call in _marks(resolver, function) if is_test else ():
        if name == "usefixtures":
            names += filter(None, (argument.text() for argument in call.arguments))
    id = function.id
    for name in (*names, *_requested(resolver, function)):
        if fixture := _find(scopes, name, function):
            output.edge(id, "uses", fixture.id, it.line)


def _marks(resolver: Resolver, function: Function) -> list[_Mark]:
    """The marks that name fixtures: on a test, on the classes around it and on its module."""
    path, owner = function.path, function.name.rpartition(".")[0]
    around = resolver.lookups.cached(("marks", path, owner), _marks_around, resolver, path, owner)
    return _marks_on(resolver, path, function.name) + (around or [])


def _marks_on(resolver: Resolver, path: str, name: str) -> list[_Mark]:
    symbol = resolver.names.symbol(path, name)
    header = symbol.function or symbol.cls
    if not (header and header.decorators):
        return []
    return _naming([resolver.written(path, it) for it in header.decorators])


def _marks_around(resolver: Resolver, path: str, owner: str) -> list[_Mark]:
    """Those that hold for all the tests in a class or, with no `owner`, in a module."""
    found = []
    if resolver.names.kind(path, variable := f"{owner}.pytestmark" if owner else "pytestmark"):
        items = resolver.written(path, facts.Var(variable)).items()
        found = _naming([it.spread() or it for it in items])
    return found + _marks(resolver, Function(path, owner)) if owner else found


def _naming(marks: list[Written]) -> list[_Mark]:
    calls = filter(None, [it.call() for it in marks])
    return [(name, it) for it in calls if (name := _NAMING.get(it.function.qualname or ""))]


def _requested(resolver: Resolver, function: Function) -> list[str]:
    """The parameters that pytest fills with fixtures."""
    key = "requested", function.path, function.name
    return resolver.lookups.cached(key, _read_requested, resolver, function) or []


def _read_requested(resolver: Resolver, function: Function) -> list[str]:
    header = resolver.names.symbol(function.path, function.name).function
    parameters = header.parameters if header else ()
    names = [it.name for it in parameters if not it.has_default and it.name not in ("self", "cls")]
    for mark, call in _marks(resolver, function) if names else ():
        given = call.argument(0, "argnames") if mark == "parametrize" else None
        if given and "indirect" not in call.keywords:
            listed = given.text() or ",".join(it.text() or "" for it in given.items())
            names = [it for it in names if it not in listed.replace(",", " ").split()]
    return names


def _find(scopes: list[_Fixtures], name: str, asking: Function) -> Function | None:
    """The nearest fixture. One that asks for its own name gets the one that it overrides."""
    found = [scope.named[name] for scope in scopes if name in scope.named]
    if asking in found:
        found = found[found.index(asking) + 1 :]
    return found[0] if found else None


def _scopes(resolver: Resolver, path: str, owner: str) -> list[_Fixtures]:
    """The fixtures that are in reach of a class or module, nearest first."""
    return resolver.lookups.cached(("pytest", path, owner), _gather, resolver, path, owner) or []


def _gather(resolver: Resolver, path: str, owner: str) -> list[_Fixtures]:
    if owner:
        is_class = resolver.names.kind(path, owner) == "class"
        bases = resolver.classes.mro(Class(path, owner)) if is_class else ()
        own = [_declared(resolver, it.path, it.name) for it in bases if type(it) is Class]
        return [*filter(None, own), *_scopes(resolver, path, owner.rpartition(".")[0])]
    folders = path.split("/")[:-1]
    above = ["/".join([*folders[:end], "conftest.py"]) for end in range(len(folders), -1, -1)]
    files = [it for it in dict.fromkeys([path, *above]) if resolver.lookups.exists(it)]
    for file in files[:]:
        if resolver.names.kind(file, "pytest_plugins"):
            for item in resolver.written(file, "pytest_plugins").items():
                plugin = resolver.modules.find(file, (item.spread() or item).text() or "")
                files += [plugin.path] if type(plugin) is Module and plugin.path else []
    return list(filter(None, (_declared(resolver, file, "") for file in files)))


def _declared(resolver: Resolver, path: str, owner: str) -> _Fixtures | None:
    key = ("fixtures", path, owner)
    return resolver.lookups.cached(key, _read_fixtures, resolver, path, owner)


def _read_fixtures(resolver: Resolver, path: str, owner: str) -> _Fixtures | None:
    found = _Fixtures({}, [])
    candidates: list[tuple[str, Value]] = []
    if not owner:
        for module in resolver.names.starred_modules(path):
            if starred := _declared(resolver, module.path, ""):
                found.named.update(starred.named)
                found.automatic.extend(starred.automatic)
        # Only a module of test code is searched for imported fixtures, which few files have.
        for (module_name, level), imports in groupby(resolver.names.imports(path), _ORIGIN):
            origin = resolver.modules.find(path, module_name, level)
            if type(origin) is Module and (is_test_code(origin.path) or "fixture" in origin.path):
                candidates += [(it[0], resolver.names.member(path, it[0])) for it in imports]
    for name in resolver.names.decorated(path, owner):
        candidates.append((name, Function(path, f"{owner}.{name}" if owner else name)))
    for name, function in candidates:
        if type(function) is Function and (options := _fixture_options(resolver, function)):
            name = (options["name"].text() if "name" in options else None) or name
            found.named[name] = function
            if "autouse" in options and options["autouse"].constant() is True:
                found.automatic.append(name)
    return found if found.named else None


def _fixture_options(resolver: Resolver, function: Function) -> dict[str, Written] | None:
    header = resolver.names.symbol(function.path, function.name).function
    terms = [resolver.written(function.path, it) for it in header.decorators] if header else []
    return next(filter(None, map(_fixture_call, terms)), None)


def fixture_for(resolver: Resolver, function: Function, name: str) -> Function | None:
    """The project's nearest fixture of this name, as a function would ask for it."""
    owner = function.name.rpartition(".")[0]
    return _find(_scopes(resolver, function.path, owner), name, function)


def is_filled(resolver: Resolver, function: Function, name: str) -> bool:
    """Whether pytest passes a fixture for this parameter."""
    is_test = function.name.rpartition(".")[2].startswith("test")
    is_called = is_test or _fixture_options(resolver, function) is not None
    return is_called and name in _requested(resolver, function)


def _argument(resolver: Resolver, function: Function, name: str) -> Value:
    if not (is_test_code(function.path) and is_filled(resolver, function, name)):
        return None
    if (fixture := fixture_for(resolver, function, name)) is None:
        return None
    return resolver.lookups.cached(("fixture", fixture), _supplied, resolver, fixture)


def _supplied(resolver: Resolver, fixture: Function) -> Value:
    """What a fixture returns or yields."""
    result = resolver.calls.result(fixture)
    return (
        resolver.each(result)
        if library.shape(result) == "iterator"
        else resolver.awaited(result) or result
    )


EXTENSION = Extension(link=_link, argument=_argument)
