"""What a language must offer. Internal: import `Language` from `recon_tasks.languages`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from recon_tasks.languages.kit.conventions import Conventions
from recon_tasks.languages.lookups import Lookups
from recon_tasks.model import Facts, Links


class Language(ABC):
    """A language, named by an entry point in the group `recon.languages`.

    Every command imports the module that holds this class, so import parsers inside the methods.
    Each method must give the same result for the same input, in any process and in any order.
    """

    name: ClassVar[str]
    """The name in slices' tags and in `status`."""

    version: ClassVar[str]
    """Change it and nothing that the old version made is reused."""

    files: ClassVar[Mapping[str, str]]
    """The dialect for each file name pattern, such as `{"*.ts": "ts", "*.tsx": "tsx"}`.

    Claim settings files too (`tsconfig.json`), to have them tracked like any source. A whole
    name wins over a pattern, and any other pattern over a plain `*.suffix`. `#!python` claims
    the files without a suffix whose `#!` line runs that program, in any version.
    """

    distributions: ClassVar[tuple[str, ...]] = ()
    """Installed packages, such as a grammar, whose upgrade counts as a new version."""

    has_calls: ClassVar[bool] = True
    """False if it only outlines files. Answers then say what they lack, and `unused` lists none."""

    sifts: ClassVar[bool] = False
    """Whether few of the files that it claims are its own, so an unreadable one is no problem."""

    @abstractmethod
    def extract(self, content: bytes, dialect: str) -> Facts:
        """Read one file. Report what is wrong with it in `Facts.problems`."""

    @abstractmethod
    def link(self, path: str, body: Any, lookups: Lookups) -> Links:
        """Make the nodes and edges of the file at `path` from the body of its facts.

        A file gets a slice if it has a `module` node, whose id is its path.
        """

    def compose(self, path: str, pending: Any, lookups: Lookups) -> Links:
        """Add what depends on the notes that other files' `link` left, such as whole routes.

        It runs for files whose `link` set `pending`. Its own notes and `pending` are not read.
        """
        return Links()

    def locate(self, path: str, name: str, lookups: Lookups) -> str | None:
        """The id that the dotted `name` stands for in the module at `path`, re-exports followed."""
        return None

    def conventions(self) -> Conventions | None:
        """What is a constructor, a test or a package here, for queries and the summary."""
        return None
