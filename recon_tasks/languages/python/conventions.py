"""The habits of Python, pytest and unittest that the core asks about. Internal."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from recon_tasks.languages.kit.conventions import Conventions, Token
from recon_tasks.model import SEPARATOR, Node, path_of

_TOOL_FILES = ("setup.py", "noxfile.py", "dodo.py", "fabfile.py", "hatch_build.py")
_DJANGO_HOOKS = frozenset((
    "adelete", "arefresh_from_db", "asave", "check", "clean", "clean_fields", "delete", "from_db",
    "full_clean", "get_absolute_url", "get_constraints", "get_deferred_fields", "natural_key",
    "refresh_from_db", "save", "save_base", "serializable_value", "validate_constraints",
    "validate_unique",
))  # fmt: skip


class PythonConventions(Conventions):
    idle_bases = ("typing.", "typing_extensions.", "abc.", "builtins.", "enum.")
    set_up = ("setUp", "tearDown", "asyncSetUp", "asyncTearDown", "setup", "teardown", "pytest")
    fronts = ("__init__.py",)
    definition = r"\s*+(?:async\s+)?(?:def|class)\s+(\w+)"
    titles: ClassVar[Mapping[str, str]] = {"python": "Python"}
    bulk_folders = ("alembic",)
    plain_records = ("dataclass", "enum", "namedtuple", "typeddict")
    starters = (
        ".get_wsgi_application", ".get_asgi_application", ".FastAPI", ".Starlette", ".Flask",
        ".Quart", ".Sanic", ".Litestar", ".Celery", "uvicorn.run", "web.run_app",
    )  # fmt: skip
    loads_by_name = True
    used_from = ("Cython",)
    mappers = ("django", "sqlalchemy")
    describers = ("__str__", "__repr__", "get_absolute_url")
    template_folders = ("templates", "jinja2")
    docstring_readers = ("__doc__", "getdoc(", "doctest.")
    lone_test = "runTest"
    preludes = ("builtins",)

    generated = ("_pb2.py", "_pb2_grpc.py")

    def constructors(self, class_name: str) -> Sequence[str]:
        return "__init__", "__new__", "__post_init__"

    def initializers(self, class_name: str) -> Sequence[str]:
        return ("__init__",)

    def is_implicit(self, method: Node) -> bool:
        return method.name.startswith("__") and method.name.endswith("__")

    def is_called_by_mapper(self, method: Node, framework: str) -> bool:
        return framework != "django" or method.name in _DJANGO_HOOKS

    def is_required(self, field: Node, text: str) -> bool:
        value = text.partition("=")[2]
        if not value or re.match(r"\s*(\w+\.)?[Ff]ield\(\s*(\.\.\.|\w+\s*=|\))", value):
            return not re.search(r"default\w*\s*=|NotRequired\[|Mapped\[.*(None|Optional)", text)
        if "default" in value:
            return False
        if re.match(r"\s*models\.(\w+Field|ForeignKey)\(", value):
            return not re.search(r"(null|blank|auto_now\w*)\s*=\s*True|ManyToMany", value)
        return bool(re.search(r"nullable\s*=\s*False", value))

    def lists_its_fields(self, text: str) -> bool:
        return bool(re.search(r"\bfields\s*=\s*[\[(][^*\])]*[\])]\s*(#|$)", text, re.MULTILINE))

    def tokens(self, path: str, text: str) -> list[Token] | None:
        from recon_tasks.languages.python.tokens import tokens

        return tokens(text)

    def sets_up_folder(self, path: str) -> bool:
        return path.rpartition("/")[2] == "conftest.py"

    def is_heritable_test(self, node: Node) -> bool:
        return (
            node.kind == "method"
            and (node.name.startswith("test") or "test_case" in node.tags)
            and self.runner(node) is not None
            and not {"fixture", "property"}.intersection(node.tags)
        )

    def runner(self, test: Node) -> str | None:
        return None if self.is_stub(path_of(test.id)) else "pytest"

    def runner_argument(self, id: str) -> str:
        path, _, name = id.partition(SEPARATOR)
        if "[" in path:  # pytest reads that as the start of parameters, so name the folder above
            return path.partition("[")[0].rpartition("/")[0] or "."
        path = f"./{path}" if path.startswith(("-", "@")) else path
        return SEPARATOR.join((path, *name.split("."))) if name else path

    def defined_name(self, printed: str) -> str:
        return printed.partition("[")[0]

    def is_front(self, name: str) -> bool:
        return name in ("__init__.py", "__init__.pyi")

    def marks_package(self, path: str) -> bool:
        return path.endswith("__init__.py")

    def is_launcher(self, path: str) -> bool:
        return path.endswith("__main__.py")

    def is_stub(self, path: str) -> bool:
        return path.endswith(".pyi")

    def is_tool_file(self, name: str) -> bool:
        return name.lower() in _TOOL_FILES

    def readable(self, path: str, text: str) -> str:
        if not path.endswith(".ipynb"):
            return text
        from recon_tasks.languages.python.notebook import code_alone

        return code_alone(text)

    def declared_encoding(self, content: bytes) -> str | None:
        from tokenize import detect_encoding

        try:
            return detect_encoding(io.BytesIO(content).readline)[0]
        except SyntaxError:
            return None

    def module_paths(self, name: str, import_roots: Sequence[str]) -> Iterator[str]:
        names = name.split(".")
        if all(it.isidentifier() for it in names):
            for start in ("", "src", *import_roots):
                for end in range(len(names), 0, -1):
                    stem = "/".join((start, *names[:end])).lstrip("/")
                    yield from (f"{stem}.py", f"{stem}/__init__.py")
