"""The tools. Internal. A model chooses by their docstrings and the descriptions of arguments."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from recon_tasks.commands.finding import ContextRequest, SearchRequest
from recon_tasks.commands.tracing import Direction, ImpactRequest, NeighboursRequest
from recon_tasks.model import EDGE_KINDS, NODE_KINDS
from recon_tasks.project import Project
from recon_tasks.text import Audience, finding, listing, tracing
from recon_tasks.text.knowledge import overview_lines
from recon_tasks.text.rules import rules_lines
from recon_tasks.text.unused import unused_lines

MOST_TOKENS = 8000

Target = Annotated[
    str,
    Field(
        description="A name (`save`, `User.save`, `app.models.User`), a path, `path:line` as in"
        " any answer, an id (`app/models.py::User.save`) or a route (`GET /users`)."
    ),
]
Limit = Annotated[int, Field(ge=1, description="The most results to list.")]
Budget = Annotated[int, Field(ge=50, le=MOST_TOKENS, description="In tokens.")]
Depth = Annotated[int, Field(ge=0, description="Steps to go; 0 for all.")]
Within = Annotated[
    str, Field(description="Only in this file, folder or glob, from the project's root.")
]
Containing = Annotated[str, Field(description="Only those whose name, path or file holds this.")]
NodeKinds = Annotated[
    tuple[str, ...],
    Field(
        description="Only these kinds.",
        json_schema_extra={"items": {"type": "string", "enum": [*NODE_KINDS]}},
    ),
]
Kinds = Annotated[
    tuple[str, ...],
    Field(
        description="Kinds of edges to follow, or kinds of nodes to list.",
        json_schema_extra={"items": {"type": "string", "enum": [*EDGE_KINDS, *NODE_KINDS]}},
    ),
]

_AGENT = Audience(in_shell=False)


class Tools:
    """Each public method is a tool."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def overview(self) -> Iterable[str]:
        """Describe the project: packages and their layers, the most used code, and entry points.

        Use it first in a project that you don't know.
        """
        return overview_lines(self._project.overview(), in_shell=False)

    def search(
        self,
        query: Annotated[str, Field(description="A name, or a few plain words.")],
        kind: NodeKinds = (),
        path: Within = "",
        tag: Annotated[str, Field(description="Such as `test_case`, `fixture` or `async`.")] = "",
        limit: Limit = SearchRequest.limit,
    ) -> Iterable[str]:
        """Find definitions, routes and Markdown sections by name or by what they do.

        Use it when you don't know where something is. It ranks names, signatures and docs, with
        product code before tests. It reads bodies and strings too: paste a route or an error.
        """
        answer = self._project.search(query, kind=kind, path=path or (), tag=tag or (), limit=limit)
        return finding.search_lines(answer, _AGENT)

    def show(
        self,
        target: Target,
        full: Annotated[bool, Field(description="Don't shorten source or lists.")] = False,
    ) -> Iterable[str]:
        """Read one definition: its source, and what it calls, inherits and is used by.

        For a file or a long class it gives an outline, which costs far less than reading the file.
        """
        return finding.show_lines(self._project.show(target), _AGENT, full=full)

    def context(
        self,
        task: Annotated[str, Field(description="The task in words, with any names you know.")],
        budget: Budget = ContextRequest.budget,
        path: Within = "",
    ) -> Iterable[str]:
        """Get the source of the definitions most relevant to a task, with their neighbours.

        Use it once at the start of a task in unfamiliar code, in place of many searches and reads.
        """
        return finding.context_lines(self._project.context(task, budget=budget, path=path or ()))

    def neighbours(
        self,
        target: Target,
        direction: Annotated[
            Direction,
            Field(description="`dependents` and `deps` follow every kind of edge, not only calls."),
        ] = NeighboursRequest.direction,
        depth: Depth = NeighboursRequest.depth,
        kind: Kinds = (),
        possible: Annotated[
            bool, Field(description="Also list calls whose target can't be proven.")
        ] = False,
        limit: Limit = NeighboursRequest.LISTED,
    ) -> Iterable[str]:
        """List who calls or uses a definition or file, or what it calls or uses.

        Unlike grep, it follows imports, aliases and inheritance, and tells apart methods of one
        name. For subclasses, ask for `dependents` with kind `inherits`; for overrides, `overrides`.
        """
        ask = getattr(self._project, direction)
        answer = ask(target, depth=depth, kind=kind, possible=possible, limit=limit)
        return tracing.neighbour_lines(answer, _AGENT, direction)

    def path(
        self,
        source: Target,
        target: Target,
        possible: Annotated[bool, Field(description="Bridge unproven calls by name.")] = False,
    ) -> Iterable[str]:
        """Find how one definition, route or file leads to another: the shortest chain of calls or
        imports from `source` to `target`, with the line of each step.
        """
        answer = self._project.path(source, target, possible=possible)
        return tracing.chain_lines(answer, _AGENT, possible)

    def impact(
        self,
        targets: Annotated[
            tuple[str, ...], Field(description="What will change: names, paths or `path:line`.")
        ] = (),
        since: Annotated[
            str, Field(description="A git revision; `HEAD` takes all uncommitted edits.")
        ] = "",
        tests: Annotated[bool, Field(description="Give only arguments for `runner`.")] = False,
        runner: Annotated[
            Literal["pytest", "jest", "vitest", "go", "maven", "gradle"],
            Field(description="Whose tests to give."),
        ] = "pytest",
        depth: Depth = ImpactRequest.depth,
        possible: Annotated[
            bool, Field(description="Follow unproven calls by name: misses less, selects more.")
        ] = False,
        limit: Limit = ImpactRequest.LISTED,
    ) -> Iterable[str]:
        """List the code, endpoints, data models and tests that a change reaches, nearest first.

        Give `targets` before an edit to see what may break, or `since` after one to choose tests.
        It is static: what is reached only by reflection, templates or data is missed.
        """
        answer = self._project.impact(
            *targets, since=since or None, depth=depth, possible=possible, limit=limit
        )
        if tests:
            arguments = tracing.runner_lines(answer, _AGENT, runner) or ["no test is reached"]
            notes = tracing.left_out_lines(answer, _AGENT, runner)
            return [*arguments, *(f"# {note}" for note in notes)]
        return tracing.impact_lines(answer, _AGENT)

    def endpoints(
        self,
        text: Containing = "",
        method: Annotated[str, Field(description="Only this HTTP method.")] = "",
        limit: Limit = 100,
    ) -> Iterable[str]:
        """List the HTTP routes that the project serves, with their whole paths and handlers."""
        answer = self._project.endpoints(text, method=method or None, limit=limit)
        return listing.endpoint_lines(answer, _AGENT)

    def entities(self, text: Containing = "", limit: Limit = 50) -> Iterable[str]:
        """List the data models (ORM classes and schemas), with tables, fields and relations."""
        return listing.entity_lines(self._project.entities(text, limit=limit), _AGENT)

    def rules(self) -> Iterable[str]:
        """Check the project's architecture rules: layers, forbidden imports, cycles and guards.

        Use it after you add an import or a route. Each breach has its line and its chain.
        """
        return rules_lines(self._project.rules(), _AGENT)

    def unused(
        self,
        possible: Annotated[
            bool, Field(description="Also list what only a name or a library may reach.")
        ] = False,
        limit: Limit = 50,
    ) -> Iterable[str]:
        """List the files, classes, functions and methods that nothing reaches, or only tests do.

        Use it after you remove a caller, to find what can go too.
        """
        return unused_lines(self._project.unused(limit=limit), _AGENT, possible=possible)
