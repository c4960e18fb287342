"""TypeScript and JavaScript. Internal.

`extraction` turns one file's bytes into the facts of `facts.py`, `linking` evaluates those facts
to edges, and `frameworks` adds endpoints and requests. Every command imports this module, so it
imports the rest only when a file needs it.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from recon_tasks.languages import Facts, Language, Links, Lookups
from recon_tasks.languages.kit.conventions import Conventions


class TypeScript(Language):
    """TypeScript, JavaScript and the settings files that steer their imports."""

    name = "typescript"
    version = "1"
    files: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("*.ts", "*.mts", "*.cts"), "ts"),
        "*.tsx": "tsx",
        **dict.fromkeys(("*.js", "*.jsx", "*.mjs", "*.cjs"), "js"),
        **dict.fromkeys(("*.min.js", "*.min.mjs", "*.min.cjs"), "minified"),
        **dict.fromkeys(("*tsconfig*.json", "jsconfig*.json"), "tsconfig"),
        **{f"*.{markup}": markup for markup in ("vue", "svelte", "html")},
        **dict.fromkeys(("nuxt.config.ts", "svelte.config.ts"), "ts layout"),
        **dict.fromkeys(("nuxt.config.js", "nuxt.config.mjs", "svelte.config.js"), "js layout"),
        "base.json": "base",  # the usual name of a workspace's shared tsconfig
        **dict.fromkeys(("proxy.conf*.json", "proxy.*.conf*.json"), "proxy"),
        "*.prisma": "prisma",
        "package.json": "package",
        "pnpm-workspace.yaml": "pnpm",
    }
    distributions = ("tree-sitter", "tree-sitter-javascript", "tree-sitter-typescript")

    def conventions(self) -> Conventions:
        from recon_tasks.languages.typescript.conventions import TypeScriptConventions

        return TypeScriptConventions()

    def extract(self, content: bytes, dialect: str) -> Facts:
        if dialect == "minified":
            return Facts({}, None, skipped=dialect)
        if dialect == "prisma":
            from recon_tasks.languages.typescript.prisma import read_schema

            return read_schema(content)
        if dialect not in ("tsconfig", "base", "package", "pnpm", "proxy"):
            from recon_tasks.languages.typescript.extraction.files import read_file
            from recon_tasks.languages.typescript.frameworks import CUES

            return read_file(content, dialect, CUES)
        from recon_tasks.languages.typescript.extraction.settings import read_settings

        return read_settings(content, dialect)

    def link(self, path: str, body: Any, lookups: Lookups) -> Links:
        if body is None:
            return Links()
        if path.endswith(".prisma"):
            from recon_tasks.languages.typescript.prisma import link_schema

            return link_schema(path, body, lookups)
        if body is True:
            from recon_tasks.languages.typescript.frameworks.rewrites import link_settings

            return link_settings(path, lookups)
        if isinstance(body, list):
            from recon_tasks.languages.typescript.programs import link_package

            return link_package(path, body, lookups)
        from recon_tasks.languages.typescript.frameworks import EXTENSIONS, FRAMEWORKS
        from recon_tasks.languages.typescript.linking.evaluator import Evaluator
        from recon_tasks.languages.typescript.linking.link import link

        return link(path, body, Evaluator(lookups, EXTENSIONS), FRAMEWORKS)

    def compose(self, path: str, pending: Any, lookups: Lookups) -> Links:
        from recon_tasks.languages.typescript.frameworks import FRAMEWORKS

        return FRAMEWORKS.compose(path, pending, lookups)

    def locate(self, path: str, name: str, lookups: Lookups) -> str | None:
        from recon_tasks.languages.typescript.frameworks import EXTENSIONS
        from recon_tasks.languages.typescript.linking.evaluator import Evaluator
        from recon_tasks.languages.typescript.linking.link import locate

        return locate(path, name, Evaluator(lookups, EXTENSIONS))
