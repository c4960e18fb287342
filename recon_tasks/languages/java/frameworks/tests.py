"""JUnit and TestNG: which methods are tests, what runs around them, and in which task. Internal."""

from posixpath import dirname

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import Symbol
from recon_tasks.languages.java.layout import below, module_of, source_set
from recon_tasks.languages.java.linking.constants import Applied
from recon_tasks.languages.java.linking.file import File
from recon_tasks.languages.java.linking.types import Class
from recon_tasks.languages.kit.framework import Findings

_PACKAGES = (
    "org.junit", "org.junit.jupiter.api", "org.junit.jupiter.params", "org.testng.annotations",
    "org.junit.experimental.theories", "org.junit.runners.Parameterized",
)  # fmt: skip
_TESTS = ("Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory")
_AROUND = ("Before", "After", "Rule", "ClassRule", "Parameters")
_SETTINGS = ("settings.gradle", "settings.gradle.kts")


def link(file: File, found: Findings) -> None:
    part, collected = found.part, set[int]()
    positions = {it.key: at for at, it in enumerate(file.body.symbols)}
    for symbol, of in reversed(file.classes):
        is_old = any(it.qualname == "junit.framework.TestCase" for it in file.lineage(of))
        members = {it.key: it for it in file.constants.shape(of).methods}
        has_tests = False
        for method in file.methods(of):
            id = file.id(method.key)
            marks = file.annotations(of, members[method.key]) if method.key in members else []
            if _is_test(marks) or (is_old and _is_old_test(method)):
                part.tag(id, "test_case")
                has_tests = True
            elif _is_around(marks) or (is_old and method.name in ("setUp", "tearDown")):
                part.tag(id, "fixture")
            for target in (it for mark in marks for it in _providers(file, of, method, mark)):
                part.edge(id, "calls", target, method.line)
        if has_tests or positions[symbol.key] in collected or _inherits_tests(file, of, is_old):
            collected.add(symbol.parent)  # it holds a `@Nested` class
            if not {"abstract", "interface", "anonymous"}.intersection(symbol.tags):
                part.tag(file.id(of.key), "test_case")
                if task := _gradle_task(file):
                    part.describe(file.id(of.key), {"test_task": task})


def _is_test(marks: list[Applied]) -> bool:
    return any(it.name in _TESTS and it.is_in(*_PACKAGES) for it in marks)


def _is_around(marks: list[Applied]) -> bool:
    return any(it.name.startswith(_AROUND) and it.is_in(*_PACKAGES) for it in marks)


def _is_old_test(method: Symbol) -> bool:
    return method.name.startswith("test") and f"public void {method.name}()" in method.signature


def _inherits_tests(file: File, of: Class, is_old: bool) -> bool:
    bases = [it for it in file.lineage(of)[1:] if it.is_own]
    methods = ((it, method) for it in bases for method in file.constants.shape(it).methods)
    return (is_old and bool(bases)) or any(_is_test(file.annotations(*it)) for it in methods)


def _providers(file: File, of: Class, test: Symbol, mark: Applied) -> list[str]:
    """The methods that `@MethodSource` names in strings."""
    if mark.name != "MethodSource" or not mark.is_in("org.junit.jupiter.params.provider"):
        return []
    found = []
    for text in file.constants.texts(mark, "value") or [test.name]:
        holder, _, name = text.partition("(")[0].rpartition("#")
        owner = file.names.qualified(holder.replace("$", "."), file.path) if holder else of
        methods = [it for it in file.members.methods(owner, name) if it.id != file.id(test.key)]
        static = [it for it in methods if it.flags & facts.STATIC] or methods
        found += [static[0].id] if len(static) == 1 and static[0].id else []
    return found


def _gradle_task(file: File) -> str | None:
    """`:orders:api:test`, for a module in `orders/api` below the build's settings."""
    module = root = module_of(file.path)
    while module is not None and root is not None:
        if any(file.lookups.exists(below(root, it)) for it in _SETTINGS):
            steps = filter(None, module.removeprefix(root).split("/"))
            return ":".join(("", *steps, source_set(file.path)))
        root = dirname(root) if root else None
    return None
