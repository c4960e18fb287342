"""The habits of TypeScript, JavaScript and React that the core asks about. Internal."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from recon_tasks.languages.kit.conventions import Conventions, Token
from recon_tasks.model import Node, path_of

_TOOL_FILE = r"(?i)(.*\.(config|conf)|\..*|gruntfile|gulpfile)\.[cm]?[jt]s"
_DIALECTS = {
    "ts": "ts", "mts": "ts", "cts": "ts", "tsx": "tsx",
    "js": "js", "jsx": "js", "mjs": "js", "cjs": "js",
}  # fmt: skip


class TypeScriptConventions(Conventions):
    set_up = ("setUp", "tearDown", "setup", "teardown")
    fronts = ("index.ts", "index.tsx", "index.js")
    # `vendor` and `build` also name an app's own folders, so they count only with a second sign.
    copies = (
        ("vendored", r"((?:(?:.*/)?(?:static|assets|public|lib|js)/)?vendor)/.*\.js$"),
        ("generated", r"((?:(?!src/)[^/]+/)*?(?:build|dist))/.*\.(?:[cm]?js|d\.[cm]?ts)$"),
    )
    definition = r"\s*(?:async\s+)?(?:class|function|get|set)\s+(\w+)"
    titles: ClassVar[Mapping[str, str]] = {
        "typescript": "TypeScript",
        "javascript": "JavaScript",
        "vue": "Vue",
        "svelte": "Svelte",
        "html": "HTML",
    }
    starters = (
        ".createRoot", ".hydrateRoot", ".createApp", ".bootstrapApplication",
        ".platformBrowserDynamic", ".NestFactory.create", ":express", ":express.default",
    )  # fmt: skip
    used_from = ("Astro",)
    test_folders = ("__tests__", "__mocks__", "js_tests")

    generated = ("_pb.js", "_pb.ts")

    def constructors(self, class_name: str) -> Sequence[str]:
        return ("constructor",)

    def is_implicit(self, method: Node) -> bool:
        return method.name == "constructor"

    def runs_when_used(self, node: Node) -> bool:
        return "component" in node.tags or super().runs_when_used(node)

    def is_prominent(self, node: Node) -> bool:
        is_component = "component" in node.tags and not node.name.startswith("_")
        return is_component or super().is_prominent(node)

    def runner(self, test: Node) -> str | None:
        return "javascript"

    def runner_argument(self, id: str) -> str:
        return path_of(id)

    def tokens(self, path: str, text: str) -> list[Token] | None:
        from recon_tasks.languages.typescript.tokens import tokens

        dialect = _DIALECTS.get(path.rpartition(".")[2])
        return tokens(text, dialect) if dialect else None

    def is_front(self, name: str) -> bool:
        return name.rpartition(".")[0] == "index"

    def is_stub(self, path: str) -> bool:
        return path.endswith((".d.ts", ".d.mts", ".d.cts"))

    def is_tool_file(self, name: str) -> bool:
        return bool(re.fullmatch(_TOOL_FILE, name))

    def language_name(self, path: str) -> str | None:
        if path.endswith((".vue", ".svelte", ".html", ".prisma")):
            return path.rpartition(".")[2]
        return "javascript" if path.endswith((".js", ".jsx", ".mjs", ".cjs")) else None
