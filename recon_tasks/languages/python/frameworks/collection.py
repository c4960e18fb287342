"""pytest's rules for what it collects. Internal."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.linking.extension import Output
from recon_tasks.languages.python.linking.resolver import Resolver
from recon_tasks.languages.python.linking.values import Class, Function, Module

_SETTINGS = "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"  # in order


class Rules(NamedTuple):
    """The patterns of the nearest settings file. `tests.py` is what Django's runner takes."""

    files: Sequence[str] = ("test_*.py", "*_test.py", "tests.py")
    classes: Sequence[str] = ("Test",)
    functions: Sequence[str] = ("test",)
    doctests: bool = False

    def takes_file(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        return any(
            fnmatchcase(f"/{path}", f"*/{it}") if "/" in it else fnmatchcase(name, it)
            for it in self.files
        )

    def takes_class(self, name: str) -> bool:
        return _fits(name, self.classes)

    def takes_function(self, name: str) -> bool:
        return _fits(name, self.functions)


def _fits(name: str, patterns: Sequence[str]) -> bool:
    for it in patterns:
        if name.startswith(it) or (not it.isidentifier() and fnmatchcase(name, it)):
            return True
    return False


def rules_for(lookups: Lookups, path: str) -> Rules:
    folder = path.rpartition("/")[0]
    return lookups.cached(("collection", folder), _rules_in, lookups, folder) or Rules()


def _rules_in(lookups: Lookups, folder: str) -> Rules:
    for name in _SETTINGS:
        path = f"{folder}/{name}".lstrip("/")
        stated = lookups.declared(path, facts.COLLECTION) if lookups.exists(path) else None
        if stated is not None:
            usual = zip(Rules._fields[:3], Rules(), strict=False)
            files, classes, functions = (stated.get(f"python_{key}", it) for key, it in usual)
            return Rules(files, classes, functions, "doctests" in stated)
    return rules_for(lookups, folder) if folder else Rules()


def switch(resolver: Resolver, path: str, name: str) -> bool | None:
    """What `__test__` is for a class, or with no `name`, for a module."""
    variable = "__test__"
    if name:
        found = resolver.names.nearest(resolver.classes.mro(Class(path, name)), variable)
        if found is None:
            return None
        path, variable = found[0].path, f"{found[0].name}.{variable}"
    elif not resolver.names.kind(path, variable):
        return None
    value = resolver.written(path, facts.Var(variable)).constant()
    return value if isinstance(value, bool) else None


def is_test_case(resolver: Resolver, cls: Class) -> bool:
    """Libraries name their own subclasses of `unittest.TestCase` after it."""
    bases = resolver.classes.mro(cls)
    return any(it and type(it) is not Class and it.name.endswith("TestCase") for it in bases)


def is_plain_test_class(resolver: Resolver, rules: Rules, cls: Class, name: str) -> bool:
    """Whether pytest collects a class that is no `TestCase` under `name`."""
    is_on = switch(resolver, cls.path, cls.name)
    if not (rules.takes_class(name) if is_on is None else is_on):
        return False
    for base in resolver.classes.mro(cls):
        if type(base) is Class:
            header = resolver.names.symbol(base.path, base.name).cls
            written = (
                [resolver.written(base.path, it) for it in header.decorators] if header else []
            )
            makers = (call.function if (call := it.call()) else it for it in written)
            if any(it.qualname == "dataclasses.dataclass" for it in makers) or any(
                resolver.names.kind(base.path, f"{base.name}.{it}")
                for it in ("__init__", "__new__")
            ):
                return False
    return True


def note_patterns(output: Output, rules: Rules, cls: Class) -> None:
    """Say which methods a class inherits as tests, if the project has its own patterns."""
    if tuple(rules.functions) != Rules().functions:
        from glob import escape

        globs = [glob for it in rules.functions for glob in (it, f"{escape(it)}*")]
        output.notes.append(("test_patterns", [cls.id, globs]))


def _imported_names(resolver: Resolver, path: str, rules: Rules) -> Iterator[str]:
    """Each name of a test that a file may take from the project's modules, through any `*`."""
    names, files = resolver.names, [path]

    def is_test(name: str) -> bool:
        return "Test" in name or rules.takes_function(name) or rules.takes_class(name)

    for file in files:
        for name, module, level in names.imports(file):
            origin = resolver.modules.find(file, module, level) if is_test(name) else None
            if type(origin) is Module and origin.path:
                yield name
        for key in (facts.FIELDS, facts.FUNCTIONS) if file != path else ():  # classes, functions
            yield from filter(is_test, resolver.lookups.declared(file, key) or ())
        files += [it.path for it in names.starred_modules(file) if it.path not in files]


def note_imported_tests(output: Output, rules: Rules) -> None:
    """Give the name and id of each test or test class that a collected file imports."""
    resolver, path = output.resolver, output.path
    names = resolver.names
    for name in dict.fromkeys(_imported_names(resolver, path, rules)):
        value = names.member(path, name)
        if type(value) is Function and value.path != path and rules.takes_function(name):
            output.notes.append(("imported_test", [name, value.id]))
        elif type(value) is Class and value.path != path:
            if is_test_case(resolver, value):
                if switch(resolver, value.path, value.name) is not False:
                    output.notes.append(("imported_test", [name, value.id]))
            elif is_plain_test_class(resolver, rules, value, name):
                output.notes.append(("imported_test", [name, value.id]))
                note_patterns(output, rules, value)
