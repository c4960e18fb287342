"""recon's call edges against Jedi's go-to-definition, on seeded call sites.

    python -m benchmarks.python_calls [--seed N] [--list] [PROJECT ...]

A site counts where Jedi names exactly one definition. *Agree* is the share of recon's edges at
those sites that name it too. *Found* is the share of the sites that Jedi resolves inside the
project at which recon has that edge.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks import corpus
from benchmarks.jedi_oracle import PROJECTS, Answer, Call, Site, sites
from recon_tasks import Project

OUTSIDE = "outside"
"""Any definition outside the project. recon knows those by the name under which they are imported,
and Jedi by where they are written, so only the side can be compared."""


class Edges:
    """A project's graph, indexed to be compared with Jedi's answers."""

    def __init__(self, nodes, edges):
        self.nodes = {node.id: node for node in nodes}
        self.at = defaultdict(set)
        self.named = defaultdict(list)
        for edge in edges:
            # A tagged call is implicit or joined, and so not what the name at a site refers to.
            if edge.kind in ("calls", "decorated_by") and not edge.tags:
                for line in edge.lines:
                    self.at[self.nodes[edge.source].file, line].add(edge.target)
        for node in nodes:
            if node.kind != "module":
                self.named[node.file, node.name].append(node)

    def id_of(self, answer: Answer) -> str | None:
        """None for a local, a parameter or an attribute that only methods assign."""
        if answer.file is None:
            return OUTSIDE
        if answer.kind == "param" or answer.line is None:
            return None
        nodes = self.named[answer.file, answer.name]
        exact = [node for node in nodes if node.line == answer.line]
        if exact:
            return exact[0].id
        # Overloads and other repeats of a name share a node, as `self.name = ...` does with a
        # declaration of the name in its class.
        is_variable = answer.kind not in ("function", "class", "property")
        around = [
            (owner.line, node.id)
            for node in nodes
            if (owner := self.nodes[node.parent]).line <= answer.line <= owner.end_line
            and (not is_variable or (owner.kind, node.kind) == ("class", "variable"))
        ]
        if around or is_variable:
            return max(around)[1] if around else None
        return f"{answer.file}:{answer.line}"

    def expected(self, call: Call) -> set[str]:
        """The one definition that Jedi names. For a variable, the one thing it holds counts too."""
        named = {self.id_of(answer) for answer in call.goto}
        held = {self.id_of(it) for it in call.infer if it.kind in ("function", "class")}
        if len(named) != 1:
            return set()
        if len(call.infer) == 1 and call.infer[0].kind == "instance" and named != {None}:
            cls = self.id_of(call.infer[0]._replace(kind="class"))
            held = {f"{cls}.__call__"} if cls in self.nodes else {cls}
        return (named | (held if len(held) == 1 else set())) - {None}

    def claimed(self, site: Site) -> set[str]:
        """The edges on a site's line, except those that belong to another call there."""
        own, found = self.expected(site.call), set()
        for target in self.at[site.file, site.line]:
            node = self.nodes[target]
            side = OUTSIDE if node.kind == "external" else target
            has_name = node.name == site.call.name
            is_own = side in own and (side != OUTSIDE or has_name)
            is_neighbours = any(
                side in map(self.id_of, other.goto + other.infer)
                # Only a call of a variable or of a result has a target with another name.
                or (not has_name and (other.name in (node.name, "") or is_indirect(other)))
                for other in site.neighbours
            )
            if is_own or not is_neighbours:
                found.add(side)
        return found


def is_indirect(call: Call) -> bool:
    return any(answer.kind not in ("function", "class") for answer in call.goto)


def compare(edges: Edges, sample: list[Site], *, listing: bool) -> Counter:
    counts = Counter()
    for site in sample:
        expected = edges.expected(site.call)
        if not expected:
            continue
        claimed = edges.claimed(site)
        wrong = claimed - expected
        is_inside = expected != {OUTSIDE}
        is_missed = is_inside and not claimed & expected
        counts.update(named=1, edges=len(claimed), wrong=len(wrong))
        counts.update(inside=is_inside, missed=is_missed)
        if listing and (wrong or is_missed):
            verdict = "differs" if wrong else "missed "
            print(f"{verdict} {site.file}:{site.line} {site.call.name}", *sorted(expected), end="")
            print(" | recon:", *sorted(wrong)) if wrong else print()
    return counts


def report(name: str, sample: list[Site], counts: Counter) -> str:
    agree, found = counts["edges"] - counts["wrong"], counts["inside"] - counts["missed"]
    return (
        f"{name}: {len(sample)} sites, {counts['named']} with one definition;"
        f" agree {agree}/{counts['edges']} = {agree / counts['edges']:.2%};"
        f" found {found}/{counts['inside']} = {found / counts['inside']:.2%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("projects", nargs="*", metavar="PROJECT", help=", ".join(PROJECTS))
    parser.add_argument("--seed", type=int, action="append", help="may be repeated; default 1")
    parser.add_argument("--list", action="store_true", help="print each difference")
    options = parser.parse_args()
    for name in options.projects or PROJECTS:
        with tempfile.TemporaryDirectory() as folder:
            root = corpus.copy_python(PROJECTS[name][0](), Path(folder), stubs=True)  # as Jedi has
            graph = Project(root).export()
        edges = Edges(graph.nodes, graph.edges)
        for seed in options.seed or [1]:
            sample = sites(name, seed)
            counts = compare(edges, sample, listing=options.list)
            print(report(f"{name}, seed {seed}", sample, counts))


if __name__ == "__main__":
    main()
