"""One file as its frameworks see it. Internal."""

import re
from operator import attrgetter

from recon_tasks.languages import node_id
from recon_tasks.languages.typescript.facts import TEST_CASE, Body, Symbol
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.names import Names
from recon_tasks.languages.typescript.linking.paths import is_test_file
from recon_tasks.languages.typescript.linking.values import context_of
from recon_tasks.languages.typescript.views import COMPONENT_FILES
from recon_tasks.model import Details

# The cues that a file may hold.
CALL = "call"
OPTION = "option"  # something that configures a client
INVOCATION = "invocation"
JSX = "jsx"
COMPONENT = "component"  # of Vue, Svelte or Angular
ROUTES = "routes"  # a router's table
PLACE = "place"  # a path that may make it a page
DECORATOR = "decorator"
ROUTE_FILE = "route-file"  # its place may make it a route
# And `name()` for the last name of each callee.

_ROUTE_FILE = re.compile(r"(?:^|/)(?:pages/api/|route\.[jt]sx?$)")
_PAGE_PATH = re.compile(r"(?:^|/)(?:pages/|app\.vue$|\+?(?:page|layout|template)[.@])")


class File:
    """Frameworks run before the file's nodes are made, since they decide some of those."""

    def __init__(self, path: str, body: Body, evaluator: Evaluator) -> None:
        self.path, self.body, self.evaluator = path, body, evaluator
        self.at = context_of(path)
        self.is_test = is_test_file(path)
        self.details: dict[str, Details] = {}  # to add to nodes, by key
        self.names = Names(body.terms, self.at, evaluator)
        self._callbacks = {it.key: it for it in body.symbols if it.provisional}

    def cues(self) -> list[str]:
        symbols, views = self.body.symbols, self.body.views
        return (
            [INVOCATION] * bool(self.body.invocations)
            + [CALL] * bool(self.body.sites)
            + [OPTION] * bool(self.evaluator.declared.options(self.path))
            + [JSX] * any(map(attrgetter("has_jsx"), symbols))
            + [COMPONENT] * bool(views or self.path.endswith(COMPONENT_FILES))
            + [ROUTES] * bool(views and (views.pages or views.nestings))
            + [PLACE] * bool(_PAGE_PATH.search(self.path))
            + [ROUTE_FILE] * bool(_ROUTE_FILE.search(self.path))
            + [DECORATOR] * any(map(attrgetter("decorators"), symbols))
            + [f"{name}()" for name in set(map(attrgetter("name"), self.body.sites))]
        )

    def keep(self, key: str) -> str | None:
        """Make a provisional callback a node, and give its id. None for any other definition."""
        callback = self._callbacks.get(key)
        if callback is None:
            return None
        callback.provisional = False
        return node_id(self.path, callback.name)

    def is_test_case(self, symbol: Symbol) -> bool:
        return self.is_test and symbol.provisional and symbol.short_name.startswith(TEST_CASE)

    def is_node(self, symbol: Symbol) -> bool:
        return not symbol.provisional or self.is_test_case(symbol)

    def id_at(self, index: int) -> str:
        """The id of the node that is, or else holds, the symbol with this index."""
        symbols = self.body.symbols
        while not self.is_node(symbols[index]):
            index = symbols[index].parent
        return node_id(self.path, symbols[index].name) if index else self.path
