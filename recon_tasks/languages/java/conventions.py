"""The habits of Java, JUnit, Maven and Gradle that the core asks about. Internal."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from recon_tasks.languages.kit.conventions import Conventions, Token
from recon_tasks.model import SEPARATOR, Node

_ACCESSOR = re.compile(r"(?:get|set|is)([A-Z])(\w*)")
_WITH_THEIR_CLASS = frozenset(("fixture", "callback", "generated", "element"))
_CALLED_BY_THE_PLATFORM = (
    "toString", "equals", "hashCode", "finalize", "readObject", "writeObject", "readResolve",
    "writeReplace",
)  # fmt: skip


class JavaConventions(Conventions):
    titles: ClassVar[Mapping[str, str]] = {"java": "Java"}
    comments = ("//", "/*", "* ", "*/")
    preamble = ("/**", "*", "@")
    preludes = ("java.lang",)
    idle_bases = ("java.io.Serializable", "java.lang.Cloneable")
    starters = (".SpringApplication.run", ".Quarkus.run", ".Micronaut.run")
    used_from = ("Kotlin", "Scala", "Groovy")
    copies = (("generated", r"((?:.*/)?(?:target|build)/generated[\w-]*)/.*\.java$"),)

    def constructors(self, class_name: str) -> Sequence[str]:
        return (class_name,)

    def is_implicit(self, method: Node) -> bool:
        is_only_constructor = "constructor" in method.tags and not method.id.endswith(")")
        is_called_back = not _WITH_THEIR_CLASS.isdisjoint(method.tags)
        return is_only_constructor or is_called_back or method.name in _CALLED_BY_THE_PLATFORM

    def other_names(self, member: Node) -> Sequence[str]:
        """`getCity` and `setCity` are the property `city` to templates, forms and JSON mappers."""
        found = _ACCESSOR.fullmatch(member.name) if member.kind == "method" else None
        return [found[1].lower() + found[2]] if found else ()

    def is_heritable_test(self, node: Node) -> bool:
        return node.kind == "method" and "test_case" in node.tags

    def command_lines(
        self, tests: Mapping[str, Node], node: Callable[[str], Node | None]
    ) -> Mapping[str, Sequence[str]]:
        methods: dict[str, dict[str, None]] = {}  # by the binary name of their class
        tasks: dict[str, dict[str, None]] = {}
        for id, test in tests.items():
            if owner := node(id.rpartition(".")[0]):
                key = owner.id.rpartition(SEPARATOR)[2]
                name = owner.qualname.removesuffix(key) + key.replace(".", "$")
                methods.setdefault(name, {})[test.name] = None
                task = (owner.details or {}).get("test_task", "test")
                tasks.setdefault(task, {})[f"{name}.{test.name}"] = None
        chosen = ",".join(f"{name}#{'+'.join(its)}" for name, its in methods.items())
        # Maven runs every module, and would fail in one that has none of the tests.
        maven = [f"-Dtest={chosen}", "-Dsurefire.failIfNoSpecifiedTests=false"]
        gradle = [
            argument
            for task, names in tasks.items()
            for argument in (task, *(it for name in names for it in ("--tests", name)))
        ]
        return {"maven": maven, "gradle": gradle} if methods else {}

    def defined_name(self, printed: str) -> str:
        return printed.partition("[")[0].partition("(")[0]

    def is_tool_file(self, name: str) -> bool:
        return name in ("package-info.java", "module-info.java", "MavenWrapperDownloader.java")

    def declared_encoding(self, content: bytes) -> str | None:
        return "latin-1"

    def tokens(self, path: str, text: str) -> list[Token] | None:
        from recon_tasks.languages.java.tokens import tokens

        return tokens(text) if path.endswith(".java") else None
