"""The code that a task needs, within a budget of tokens. Internal.

Candidates are the best matches of a search, raised where they use one another, and what the very
best of them call or are called by. They are taken in order while the budget lasts, and none may
take more than its share.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from textwrap import dedent
from typing import NamedTuple

from recon_tasks.errors import UsageError
from recon_tasks.knowledge.markup import literal
from recon_tasks.knowledge.packages import is_peripheral
from recon_tasks.model import SEPARATOR, Node, path_of
from recon_tasks.query.find.bodies import Body, is_aside
from recon_tasks.query.find.joins import joining
from recon_tasks.query.find.search import INEXACT, Ranking, ranking
from recon_tasks.query.find.show import outline
from recon_tasks.query.find.words import Vocabulary, Word, runs_in
from recon_tasks.query.places import Place, place
from recon_tasks.query.source import passages, source_lines
from recon_tasks.query.trace.hops import CALLING, hops_back, hops_on
from recon_tasks.query.trace.walks import Neighbour, walk
from recon_tasks.store.graph.search import Filter
from recon_tasks.store.graph.texts import TextIndex
from recon_tasks.store.graph.view import Graph

LEAST_BUDGET = 50
_BYTES_PER_TOKEN = 3.5
_MATCHES, _LEADERS, _NEIGHBOURS = 30, 3, 4
_WEAKEST = 0.35  # of the best score: below it, a match would only fill the budget with noise
_SHARE, _LEAST_SHARE = 0.17, 300
_CHAINS_SHARE = 0.05
_CANDIDATES = 60
_BEFORE, _AFTER = 3, 6  # lines around the best one, where it would be cut
_WINDOW_SHARE = 0.7  # of an excerpt, for those lines
_PROSE, _ASIDE = 0.3, 0.5  # what docs count for; and tests, scripts, migrations and the like
_TIE = 0.1  # the bonus for a match that uses another, or is used by it
_NEAR = 0.55  # what a leader's neighbour counts for, beside the leader
_SAME_FILE = 0.5
_KINDS = (*CALLING, "inherits", "overrides", "relates_to")


class Excerpt(NamedTuple):
    """A definition, or as much of it as fits."""

    id: str
    kind: str
    name: str
    qualname: str
    file: str | None
    line: int | None
    end_line: int | None
    text: str
    whole: bool
    outgoing: tuple[Neighbour, ...]
    incoming: tuple[Neighbour, ...]


class Context(NamedTuple):
    task: str
    budget: int
    tokens: int  # an estimate for `text`
    results: tuple[Excerpt, ...]  # most relevant first
    text: str  # all of them, as Markdown for a prompt
    chains: tuple[tuple[Place, ...], ...] = ()  # that join the results, callers first


def tokens_in(text: str) -> int:
    """A cautious estimate that needs no model's tokenizer."""
    return int(len(text.encode("utf-8", "replace")) / _BYTES_PER_TOKEN) + 1


def context(
    graph: Graph, root: str, texts: TextIndex, task: str, budget: int, only: Filter
) -> Context:
    if budget < LEAST_BUDGET:
        raise UsageError(f"the budget must be {LEAST_BUDGET} tokens or more, not {budget}")
    taken: list[Excerpt] = []
    found = ranking(graph, root, texts, task, only, _MATCHES)
    left = room = max(LEAST_BUDGET, int(budget * (1 - _CHAINS_SHARE)))
    for node in _candidates(graph, found, only):
        if left < LEAST_BUDGET:
            break
        # A file's definitions are candidates themselves, and are the better use of the budget.
        is_shown = node.kind == "module" and any(it.file == node.file for it in taken)
        if is_shown or any(_holds(it, node) for it in taken):
            continue
        allowance = min(left, max(_LEAST_SHARE, int(budget * _SHARE)))
        body = found.bodies.found.get(node.id)
        if excerpt := _excerpt(graph, root, node, body, allowance, first=not taken):
            inner = [it for it in taken if _holds(excerpt, it)]
            position = taken.index(inner[0]) if inner else len(taken)
            taken.insert(position, excerpt)
            taken = [it for it in taken if it not in inner]
            left = room - sum(tokens_in(f"{_markdown(it)}\n\n") for it in taken)
    text = "\n\n".join(map(_markdown, taken))
    chains: list[tuple[Place, ...]] = []
    for chain in joining(graph, [shown for it in taken if (shown := graph.node(it.id))]):
        longer = f"{text}\n\n{_chain_line(chain)}"
        if tokens_in(f"{longer}\n") <= budget:
            text = longer
            chains.append(tuple(map(place, chain)))
    return Context(task, budget, tokens_in(text) if text else 0, tuple(taken), text, tuple(chains))


def _chain_line(chain: Sequence[Node]) -> str:
    return f"chain: {' -> '.join(map(_mention, chain))}"


def _mention(node: Node | Neighbour) -> str:
    return f"{literal(node.id.rpartition(SEPARATOR)[2])} {literal(f'{node.file}:{node.line}')}"


def _holds(outer: Excerpt, inner: Node | Excerpt) -> bool:
    return (
        outer.whole
        and outer.file == inner.file
        and (outer.line or 0) <= (inner.line or 0) <= (inner.end_line or 0) <= (outer.end_line or 0)
    )


def _candidates(graph: Graph, found: Ranking, only: Filter) -> list[Node]:
    hits = [it for it in found.nodes if it.node.file]
    files = found.bodies.files
    best, best_file = max((it.score for it in hits), default=0), max(files.values(), default=0)
    in_path = _shares_in_paths(graph, found.words, {it.node.file or "" for it in hits})
    own = {}
    for node, score, _ in hits:
        # A task is about a file's subject as much as about one definition's.
        around = files.get(node.file or "", 0) / (best_file or 1)
        fit = score / (best or 1) + around + in_path[node.file or ""]
        own[node.id] = fit / 2 * _prior(node)
    exact = [it.node for it in hits if it.exactness != INEXACT][:_LEADERS]
    scores = dict(own)
    nodes = {it.node.id: it.node for it in hits}
    for rank, id in enumerate(sorted(own, key=lambda id: (-own[id], id))[:_MATCHES]):
        for side in _neighbours(graph, nodes[id]):
            for neighbour in side:
                if neighbour.id in own:
                    scores[neighbour.id] += _TIE * own[id] * own[neighbour.id]
            if rank < _LEADERS and not any(only):
                for neighbour in [it for it in side if not it.test][:_NEIGHBOURS]:
                    scores[neighbour.id] = max(scores.get(neighbour.id, 0), _NEAR * own[id])
    handlers = [it.target for node in exact for it in graph.edges_from(node.id, "handled_by")]
    first = [node.id for node in exact] + ([] if any(only) else handlers)
    ids = dict.fromkeys([*first, *_spread(scores)])
    return [chosen for id in ids if (chosen := graph.node(id)) and chosen.file]


def _shares_in_paths(graph: Graph, words: Sequence[Word], paths: set[str]) -> dict[str, float]:
    """The share of a task's words that each path holds."""
    vocabulary, sought = Vocabulary(graph.index()), {word[0].stem for word in words}
    vocabulary.stems({run for path in paths for run in runs_in(path)})  # at once, which is faster
    return {it: len(sought & vocabulary.count(it).keys()) / (len(sought) or 1) for it in paths}


def _prior(node: Node) -> float:
    if node.kind in ("document", "section"):
        return _PROSE
    return _ASIDE if is_aside(node) or is_peripheral(node.file or "") else 1


def _spread(scores: Mapping[str, float]) -> list[str]:
    """Best first, where each further definition of a file counts for less than the one before."""
    least = _WEAKEST * max(scores.values(), default=0)
    taken: Counter[str] = Counter()
    spread = {}
    for id in sorted(scores, key=lambda id: (-scores[id], id)):
        if scores[id] >= least:
            spread[id] = scores[id] * _SAME_FILE ** taken[path_of(id)]
            taken[path_of(id)] += 1
    return sorted(spread, key=lambda id: (-spread[id], id))[:_CANDIDATES]


def _neighbours(graph: Graph, node: Node) -> list[list[Neighbour]]:
    """What `node` leads to inside the project, then what leads to it."""
    sides = (
        walk(graph, [node], lambda it: hops_on(graph, it, _KINDS), {node.id}, 1),
        walk(graph, [node], lambda it: hops_back(graph, it, _KINDS), {node.id}, 1),
    )
    return [[it for it in side if it.file] for side in sides]


def _excerpt(
    graph: Graph, root: str, node: Node, body: Body | None, allowance: int, *, first: bool
) -> Excerpt | None:
    lines = [it.replace("\f", "").expandtabs(4) for it in source_lines(root, node.file or "")]
    if node.id == node.file:
        source = "\n".join(lines)
    else:
        found = passages(node, graph.nodes_in(node.file or ""), lines)
        source = dedent("\n\n".join(passage.text for passage in found))
    outgoing, incoming = (tuple(side[:_NEIGHBOURS]) for side in _neighbours(graph, node))
    excerpt = Excerpt(*node[:7], source, True, outgoing, incoming)
    if source and tokens_in(f"{_markdown(excerpt)}\n\n") <= allowance:
        return excerpt
    kept = _with_short_docs(source.split("\n"))
    if inner := [it for it in outline(graph, node) if it.depth == 1 and node.kind != "function"]:
        # The head of a class or file and a list of its members say more than its first lines.
        head = lines[(node.line or 1) - 1 : (inner[0].line or 1) - 1]
        head = _with_short_docs(dedent("\n".join(head)).rstrip().split("\n"))
        kept = head[:25] if node.kind == "class" else []
        kept += [f"    {it.name}{it.signature}  (line {it.line})" for it in inner]
    excerpt = excerpt._replace(text="", whole=False)
    if tokens_in(_markdown(excerpt)) > allowance / 2:
        excerpt = excerpt._replace(outgoing=(), incoming=())
    room = (allowance - tokens_in(f"{_markdown(excerpt)}\n\n") - 2) * _BYTES_PER_TOKEN
    fitting = _fitting(kept, room)
    if body and body.text.strip() not in node.docstring and not _has(fitting, body.text):
        around = lines[max(body.line - 1 - _BEFORE, node.line or 0) : body.line + _AFTER]
        window = [f"... (line {body.line} and around)", *dedent("\n".join(around)).split("\n")]
        if _has(window := _fitting(window, room * _WINDOW_SHARE), body.text):
            fitting = [*_fitting(kept, room - len("\n".join(window).encode()) - 1), *window]
    while True:  # the fence may have grown
        excerpt = excerpt._replace(text="\n".join(fitting))
        if tokens_in(f"{_markdown(excerpt)}\n\n") <= allowance:
            return excerpt if first or len(fitting) >= min(5, len(kept)) else None
        if not fitting:
            return None
        fitting.pop()


def _has(lines: Sequence[str], line: str) -> bool:
    return line.split() in (it.split() for it in lines)


def _with_short_docs(lines: list[str]) -> list[str]:
    """Cut a docstring to its first paragraph, so that the code below it fits."""
    quoted = [number for number, line in enumerate(lines) if '"""' in line]
    if len(quoted) < 2 or not quoted[0]:
        return lines
    start, end = quoted[:2]
    margin = lines[start].partition('"""')[0]
    is_docstring = lines[start - 1].endswith(":") and lines[start].count('"""') == 1
    if not is_docstring or margin.strip() or "" not in lines[start:end]:
        return lines
    return [*lines[: lines.index("", start)], f'{margin}..."""', *lines[end + 1 :]]


def _fitting(lines: Sequence[str], room: float) -> list[str]:
    fitting = []
    for line in lines:
        room -= len(line.encode("utf-8", "replace")) + 1
        if room < 0:
            break
        fitting.append(line)
    return fitting


def _markdown(excerpt: Excerpt) -> str:
    fence = "```"
    while fence in excerpt.text:
        fence += "`"
    name = literal(excerpt.id.rpartition(SEPARATOR)[2])
    span = literal(f"{excerpt.file}:{excerpt.line}-{excerpt.end_line}")
    cut = "" if excerpt.whole else ", shortened"
    lines = [f"## {span} {name} ({excerpt.kind}{cut})"]
    lines += [fence, excerpt.text, fence]
    for title, side in (("uses", excerpt.outgoing), ("used by", excerpt.incoming)):
        if side:
            lines.append(f"{title}: {', '.join(map(_mention, side))}")
    return "\n".join(lines)
