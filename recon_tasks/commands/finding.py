"""The questions that find and list nodes. Internal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from recon_tasks.commands import Names, Request, names
from recon_tasks.engine.engine import Engine

if TYPE_CHECKING:
    from recon_tasks.query.find.context import Context
    from recon_tasks.query.find.listings import Listing
    from recon_tasks.query.find.search import SearchResults
    from recon_tasks.query.find.show import NodeReport


class SearchRequest(Request["SearchResults"]):
    query: str
    kind: Names = ()
    path: Names = ()
    tag: Names = ()
    limit: int = 10

    def answer(self, engine: Engine) -> SearchResults:
        from recon_tasks.query.find.search import filter_of, search

        only = filter_of(engine.root, names(self.kind), names(self.path), names(self.tag))
        with engine.graph() as graph:
            texts = engine.texts(graph)
            return search(graph, engine.root, texts, self.query, only, self.limit or None)


class ShowRequest(Request["NodeReport"]):
    target: str

    def is_short(self) -> bool:
        return True

    def answer(self, engine: Engine) -> NodeReport:
        from recon_tasks.query.find.show import show
        from recon_tasks.query.find.targets import choose
        from recon_tasks.query.paths import split_line
        from recon_tasks.query.trace.caveats import unread_users

        with engine.graph() as graph:
            node, caveats = choose(graph, engine.root, self.target)
            line = split_line(self.target)[1]
            answer = show(graph, engine.root, node, line)
        caveats += answer.caveats + unread_users(engine.root, engine.unread_files, [node])
        return answer._replace(caveats=caveats)


class ContextRequest(Request["Context"]):
    task: str
    budget: int = 4000
    path: Names = ()

    def answer(self, engine: Engine) -> Context:
        from recon_tasks.query.find.context import context
        from recon_tasks.query.find.search import filter_of

        only = filter_of(engine.root, (), names(self.path), ())
        with engine.graph() as graph:
            return context(graph, engine.root, engine.texts(graph), self.task, self.budget, only)


class EndpointsRequest(Request["Listing"]):
    text: str = ""
    method: str | None = None
    limit: int = 0

    def answer(self, engine: Engine) -> Listing:
        from recon_tasks.query.find.listings import endpoints

        with engine.graph() as graph:
            return endpoints(graph, self.text, self.method, self.limit or None)


class EntitiesRequest(Request["Listing"]):
    text: str = ""
    limit: int = 0

    def answer(self, engine: Engine) -> Listing:
        from recon_tasks.query.find.listings import entities

        with engine.graph() as graph:
            return entities(graph, self.text, self.limit or None)
