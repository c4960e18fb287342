"""What is assumed of a language that states no conventions. Internal.

Python's and TypeScript's names and tags count in it, as plug-ins may rely on. Their paths don't.
"""

from collections.abc import Sequence

from recon_tasks.languages.kit.conventions import Conventions
from recon_tasks.languages.python.conventions import PythonConventions
from recon_tasks.languages.typescript.conventions import TypeScriptConventions
from recon_tasks.model import Node

_PYTHON, _TYPESCRIPT = PythonConventions(), TypeScriptConventions()


class Unstated(Conventions):
    idle_bases = _PYTHON.idle_bases
    set_up = _PYTHON.set_up
    definition = r"\s*(?:async\s+)?(?:def|class|function|get|set)\s+(\w+)"

    def constructors(self, class_name: str) -> Sequence[str]:
        return *_PYTHON.constructors(class_name), *_TYPESCRIPT.constructors(class_name)

    def initializers(self, class_name: str) -> Sequence[str]:
        return *_PYTHON.initializers(class_name), *_TYPESCRIPT.initializers(class_name)

    def is_implicit(self, method: Node) -> bool:
        return _PYTHON.is_implicit(method) or _TYPESCRIPT.is_implicit(method)

    def runs_when_used(self, node: Node) -> bool:
        return _TYPESCRIPT.runs_when_used(node)

    def is_prominent(self, node: Node) -> bool:
        return _TYPESCRIPT.is_prominent(node)

    def defined_name(self, printed: str) -> str:
        return _PYTHON.defined_name(printed)

    def declared_encoding(self, content: bytes) -> str | None:
        return _PYTHON.declared_encoding(content)
