"""What extraction hands to linking about components, their templates and pages. Internal.

A template is translated to code on its own lines, and that is read like any other. What code
can't say is here: the tags that may name components, and the tables of a router.
"""

from typing import Final

from msgspec import Struct

from recon_tasks.languages.typescript.terms import Frozen, Term

COMPONENT_FILES: Final = (".vue", ".svelte")  # such a file's module node is the component
TEMPLATE_FILE: Final = ".html"

INSTANCE: Final = "$$component"  # in a translated template, what it is rendered with
PIPE: Final = "|"  # starts the tag, and the selector, of one of Angular's pipes

# Keys of `Facts.declarations`.
LAYOUT: Final = "layout"  # a Layout, in the settings file of Nuxt or SvelteKit
ANGULAR: Final = "angular "  # and a class's key: a Directive
TEMPLATE: Final = "template "  # and a file's name: each `templateUrl` to it, and its class's key
DECLARES: Final = "declares "  # and a class's name: the keys of the NgModules that list it


class Folder(Frozen, frozen=True):
    """A folder of Nuxt's components."""

    path: str
    prefix: str = ""
    has_path_prefix: bool = True


class Layout(Frozen, frozen=True):
    """Where an application keeps things, as far as its settings say so in literals."""

    source: str | None = None
    components: tuple[Folder, ...] | None = None
    imports: tuple[str, ...] = ()
    aliases: tuple[tuple[str, str], ...] = ()


class Directive(Frozen, frozen=True):
    """What the decorator of an Angular component, directive, pipe or module says."""

    selector: str = ""
    imports: tuple[Term, ...] = ()
    exports: tuple[Term, ...] = ()
    declarations: tuple[Term, ...] = ()


class Tag(Struct, array_like=True):
    """An element of a template."""

    name: str
    line: int
    attributes: list[str] = []  # for Angular's selectors
    owner: str = ""  # the class whose inline template it is in
    term: Term = None  # what a Vue file's own script means by it


class Table(Frozen, frozen=True):
    """Some routes: an array of them, an NgModule, or a function that renders `<Route>`."""

    key: str  # of the definition that stands for it, or else a number
    name: Term = None  # instead, how another table refers to it
    is_known: bool = False  # whether it is a router's even if nothing is seen to mount it
    is_top: bool = False  # whether it is then at the root


class Page(Struct, array_like=True):
    table: Table | None  # None for the root
    path: list[Term]
    component: Term
    line: int
    end_line: int


class Nesting(Struct, array_like=True):
    """The routes of `child` are below a path of `parent`."""

    parent: Table | None  # None for the root
    path: list[Term]
    child: Table


class Views(Struct, array_like=True):
    tags: list[Tag] = []
    hooks: list[tuple[int, int]] = []  # a component's symbol, and one that its framework runs
    components: list[int] = []  # symbols
    templates: list[tuple[int, str, int]] = []  # a class's symbol, its `templateUrl` and the line
    pages: list[Page] = []
    nestings: list[Nesting] = []
