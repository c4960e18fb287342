"""What the core asks a language about names and paths. Internal: import from `languages`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from recon_tasks.model import Node


class Token(NamedTuple):
    line: int
    text: str  # equal wherever the meaning is
    is_docstring: bool = False


class Conventions:
    """A language's habits, which no edge shows. By default it has none.

    Each method is asked only about the language's own files, and may read nothing else.
    """

    # Classes

    def constructors(self, class_name: str) -> Sequence[str]:
        """The names of the methods that a call of the class runs."""
        return ()

    def initializers(self, class_name: str) -> Sequence[str]:
        """Those of them that a workflow follows: the first that the class has."""
        return self.constructors(class_name)

    def is_implicit(self, method: Node) -> bool:
        """Whether syntax calls it, so that it matters wherever its class is used."""
        return False

    def runs_when_used(self, node: Node) -> bool:
        """Whether a `uses` edge to it is a call."""
        return "property" in node.tags

    def is_prominent(self, node: Node) -> bool:
        """Whether a top-level definition may describe its module, which has no docstring."""
        return node.kind == "class" and not node.name.startswith("_")

    def other_names(self, member: Node) -> Sequence[str]:
        """The words by which a template or a library may name a member, beside its own name."""
        return ()

    idle_bases: ClassVar[tuple[str, ...]] = ()
    """How the names of outside classes start that call no method of their subclasses."""

    mappers: ClassVar[tuple[str, ...]] = ()
    """The `framework` of entities whose relations load only when they are used."""

    def is_called_by_mapper(self, method: Node, framework: str) -> bool:
        """Whether the `framework` of a table may call this method of it, with no call written."""
        return True

    describers: ClassVar[tuple[str, ...]] = ()
    """The names of the methods that give an object's text or address, for a log or a page."""

    template_folders: ClassVar[tuple[str, ...]] = ()
    """The names of the folders that hold the templates which its code renders."""

    def is_required(self, field: Node, text: str) -> bool:
        """Whether whoever builds the model must give this field, which is written as `text`."""
        return True

    def lists_its_fields(self, text: str) -> bool:
        """Whether the schema that is written as `text` takes only the fields that it names."""
        return False

    # Tests. `link` tags those that a file defines.

    set_up: ClassVar[tuple[str, ...]] = ()
    """How the names start of what a runner calls around tests."""

    def sets_up_folder(self, path: str) -> bool:
        """Whether a runner loads this file for every test in its folder and below."""
        return False

    def is_heritable_test(self, node: Node) -> bool:
        """Whether it is a test of each `test_case` class that defines or inherits it."""
        return False

    lone_test: ClassVar[str | None] = None
    """The name of a method that is a test only in a class that has no other."""

    def runner(self, test: Node) -> str | None:
        """The name of the program that runs a test."""
        return None

    def runner_argument(self, id: str) -> str:
        """What selects a test on its runner's command line. Tests may share one."""
        return id

    def command_lines(
        self, tests: Mapping[str, Node], node: Callable[[str], Node | None]
    ) -> Mapping[str, Sequence[str]]:
        """For each runner that takes no paths, the arguments that run these tests and no others.

        A test is given under its id in the class that runs it. `node` finds a node by its id.
        """
        return {}

    def defined_name(self, printed: str) -> str:
        """A test's name without what its runner adds in a report, such as parameters."""
        return printed

    # Files and packages

    fronts: ClassVar[tuple[str, ...]] = ()
    """The names of the files that a folder stands for as a target, in order."""

    def is_front(self, name: str) -> bool:
        """Whether importing a folder gives its file of this name."""
        return name in self.fronts

    def is_exported(self, node: Node) -> bool:
        """Whether other projects can use a definition although no front file offers it."""
        return False

    def marks_package(self, path: str) -> bool:
        """Whether this file is what makes its folder a package. All below that is product code."""
        return False

    def is_launcher(self, path: str) -> bool:
        """Whether this file is there only to start its package."""
        return False

    is_linked_whole: ClassVar[bool] = False
    """Whether each file is in its program with no import, and nothing can load one by its path."""

    loads_by_name: ClassVar[bool] = False
    """Whether what loads a file can get its functions only by name, with no default export."""

    used_from: ClassVar[tuple[str, ...]] = ()
    """The languages, as `status` names them, whose unread files can use this one's names."""

    starters: ClassVar[tuple[str, ...]] = ()
    """How the names end of the libraries' functions that make or start an application."""

    def is_stub(self, path: str) -> bool:
        """Whether it only declares what another file defines."""
        return False

    generated: ClassVar[tuple[str, ...]] = ()
    """How the names end of the files that a generator writes among the others."""

    def is_tool_file(self, name: str) -> bool:
        """Whether a file of this name sets up a build or a tool."""
        return False

    def language_name(self, path: str) -> str | None:
        """What a file is written in, where one `Language` reads several."""
        return None

    copies: ClassVar[Sequence[tuple[str, str]]] = ()
    """`vendored` or `generated`, and a regex for paths whose group 1 is the folder of copies."""

    # Text

    comments: ClassVar[tuple[str, ...]] = ("#", "//", "/*", "* ", "*/")
    """How the lines of a comment start."""

    preamble: ClassVar[tuple[str, ...]] = ()
    """How the lines above a definition start that belong to it. Without any, decorators do."""

    def tokens(self, path: str, text: str) -> Iterable[Token] | None:
        """What a file means, without its comments and layout. None if that can't be told."""
        return None

    docstring_readers: ClassVar[tuple[str, ...]] = ()
    """Words in a line that reads a docstring as the program runs."""

    definition: ClassVar[str | None] = None
    """A regex for the first line of a definition that may be repeated. Group 1 is its name."""

    def readable(self, path: str, text: str) -> str:
        """What to show and search of a file that stores its code among other things.

        Each piece stays on its line.
        """
        return text

    def declared_encoding(self, content: bytes) -> str | None:
        """The encoding that a file which is not UTF-8 names for itself."""
        return None

    # The rest is asked of every language, and holds for the whole project.

    def module_paths(self, name: str, import_roots: Sequence[str]) -> Iterable[str]:
        """The files that a dotted name could lie in, to say why it is not in the graph."""
        return ()

    titles: ClassVar[Mapping[str, str]] = {}
    """How prose spells the name of a language."""

    test_folders: ClassVar[tuple[str, ...]] = ()
    """Names of folders of tests, beyond the usual ones."""

    bulk_folders: ClassVar[tuple[str, ...]] = ()
    """Names of folders whose modules are generated by the dozen, beyond the usual ones."""

    plain_records: ClassVar[tuple[str, ...]] = ()
    """The `framework` of entities that the language gives without any library."""

    preludes: ClassVar[tuple[str, ...]] = ()
    """Packages of the standard library that need no import, which workflows don't list."""
