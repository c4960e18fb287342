"""The repositories that speed is measured on, and the edits that are made to each."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus


class Subject(NamedTuple):
    name: str
    copy: Callable[[Path], object]  # puts its sources into a new folder
    leaf: str  # a file that hardly any other uses
    hub: str  # one that very many do
    called: str  # the id of a function with many callers
    comment: str
    function: str  # a new one, with `{name}` to fill in


DJANGO = Subject(
    "Django",
    lambda target: corpus.copy_python(corpus.django(), target),
    "django/contrib/humanize/templatetags/humanize.py",
    "django/db/models/query.py",
    "django/utils/text.py::slugify",
    "#",
    "def {name}(model):\n    return QuerySet(model).filter(pk=1)\n",
)


def outline(checkout: Path) -> Subject:
    return Subject(
        "Outline",
        _copier(checkout, "*.ts", "*.tsx", "*.js", "package.json", "tsconfig.json"),
        "app/scenes/Logout.tsx",
        "server/models/User.ts",
        "server/test/factories.ts::buildUser",
        "//",
        "export function {name}(id: string) {{\n  return User.findByPk(id);\n}}\n",
    )


def prometheus(checkout: Path) -> Subject:
    return Subject(
        "Prometheus",
        _copier(checkout, "*.go", "go.mod", "go.work"),
        "cmd/promtool/sd.go",
        "model/labels/labels_common.go",
        "model/labels/labels_common.go::NewBuilder",
        "//",
        "func {name}() *Builder {{\n\treturn NewBuilder(EmptyLabels())\n}}\n",
    )


def _copier(checkout: Path, *patterns: str) -> Callable[[Path], None]:
    """Only one language's files, so that the tools read the same ones."""

    def copy(target: Path) -> None:
        for path in (it for pattern in patterns for it in checkout.rglob(pattern)):
            name = path.relative_to(checkout)
            if path.is_file() and "node_modules" not in name.parts:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target / name)

    return copy
