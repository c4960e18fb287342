"""Generated projects. Paths and names come from small pools, so that edits often meet."""

import json
import re

from hypothesis import strategies as st

from tests.histories.templates import POOLS, templates_for

# What a name may be, as one definition.
KINDS = {
    ".py": ["def {}():\n    g()", "class {}:\n    def __init__(self):\n        g()", "{} = g"],
    ".ts": ["export function {}() {{ g(); }}", "export class {} {{}}", "export const {} = 1;"],
}
DEFINITION = re.compile(r"(?:def|class|export (?:function|class|const)) (\w+)|(\w+) =")

FOLDERS = ["pkg", "pkg/sub", "a", "src", "src/pkg", "web", "web/lib", "lib"]
PATHS = [
    *("go.mod", "pkg/go.mod", "a.go", "pkg/a.go", "pkg/b_windows.go", "pkg/a_test.go", "lib/a.go"),
    *("src/main/java/f/A.java", "src/main/java/f/B.java", "src/main/java/g/B.java", "A.java"),
    *("src/test/java/f/B.java", "lib/src/main/java/g/A.java", "web/src/main/java/g/A.java"),
    *("src/main/resources/application.properties", "build.gradle", "lib/build.gradle"),
    *("go.work", "pkg/a.pb.go", "pom.xml", "lib/pom.xml", "web/pom.xml", "settings.gradle"),
    *("src/main/resources/application.yml", "lib/src/main/resources/application.yml"),
    *("a.c", "lib/a.cc", "include/a.h", "A.cs", "lib/B.cs", "A.kt", "lib/A.kt", "lib/B.kt"),
    *("A.php", "B.php", "lib/A.php", "a.rb", "b.rb", "lib/a.rb", "a.sh", "b.sh", "lib/a.sh"),
    *("web/a.tsx", "web/lib/b.tsx", "web/app/x/page.tsx", "web/app/x/y/route.ts", "web/a.min.js"),
    *("web/package.json", "web/svelte.config.js", "web/src/routes/x/+page.svelte"),
    *("web/src/routes/x/+page.ts", "web/a.test.ts", "web/base.json", "pnpm-workspace.yaml"),
    *("setup.py", "setup.cfg", "pytest.ini", "pkg/management/commands/a.py", "pkg/a.yaml"),
    *("src/lib.rs", "src/a.rs", "src/a/b.rs", "a.h", "lib/b.h"),
    *("f.proto", "pkg/f.proto", "web/g.proto", "compose.yaml", "pkg/Dockerfile"),
    *("pkg/tool", "lib/tool", "a.ipynb", "pkg/b.ipynb"),
    *("web/A.svelte", "web/B.svelte", "web/a.prisma", "web/b.prisma", "web/proxy.conf.json"),
    *("web/nuxt.config.ts", "web/pages/a.vue", "web/components/A.vue", "web/a.html"),
    *("a.py", "b.py", "pkg/a.py", "pkg/b.py", "pkg/__init__.py", "pkg/sub/a.py", "pkg.py"),
    *("pkg/sub/__init__.py", "a/__init__.py", "src/pkg/a.py", "src/b.py", "json.py", "pkg/a.pyi"),
    *("pkg/models.py", "conftest.py", "pkg/test_a.py", "__init__.py", "pyproject.toml"),
    *("pkg/pyproject.toml", "README.md", "tsconfig.json", "web/tsconfig.json", "web/a.ts"),
    *("web/b.ts", "web/b.js", "web/lib.ts", "web/lib/a.ts", "web/lib/index.ts"),
    *("web/lib/package.json", ".gitignore", "pkg/.gitignore", "pkg/sub/pyvenv.cfg"),
]


def content_of(path, blocks):
    """In a notebook, each block is a cell."""
    if not path.endswith(".ipynb"):
        return "".join(f"{block}\n" for block in blocks)
    cells = [{"cell_type": "code", "source": it.splitlines(keepends=True)} for it in blocks]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1)


@st.composite
def blocks(draw, path):
    """A statement or two that suit the file at `path`."""
    template = draw(st.sampled_from(templates_for(path)))
    return re.sub(r"<([A-Z]+)>", lambda slot: draw(st.sampled_from(POOLS[slot[1]])), template)


def words_like(word):
    """The other words of the narrowest pool that holds this one."""
    pool = min((pool for pool in POOLS.values() if word in pool), key=len, default=[])
    return [other for other in pool if other != word]
