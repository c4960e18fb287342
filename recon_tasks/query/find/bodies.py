"""Find definitions by the text inside them: code, comments and strings. Internal.

The text index ranks whole files. The best of them are then read, and each line counts for the
definition around it. Both rounds score with BM25, and neither knows a language.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from heapq import heappush, heappushpop
from math import log
from typing import NamedTuple

from recon_tasks.knowledge.conventions import copied_folder
from recon_tasks.model import Node
from recon_tasks.query.find.exact import Quotations
from recon_tasks.query.find.words import Vocabulary, Word, runs_in
from recon_tasks.query.source import owners, read_sources, split_lines
from recon_tasks.store.graph.texts import TextIndex
from recon_tasks.store.graph.view import Graph

_K1, _B = 1.2, 0.6
_USUAL_WORDS = 120  # in a definition
_ASIDE, _PROSE = 0.35, 0.6
_MOST_QUOTED = 100  # files that are read because they hold every word of a quotation


class Body(NamedTuple):
    """A definition whose own lines hold words of the query."""

    node: Node
    score: float
    line: int  # the one that fits best
    text: str  # of that line
    quoted: int  # how many words of it the query quotes exactly


class Bodies(NamedTuple):
    files: dict[str, float]  # the score of each file that holds a word
    found: dict[str, Body]  # by id


def is_aside(node: Node) -> bool:
    """Whether it is test code, or a copy that nobody here edits."""
    return "test" in node.tags or bool(copied_folder(node.file or ""))


class BodySearch:
    def __init__(self, graph: Graph, root: str, texts: TextIndex, words: Sequence[Word]) -> None:
        self._graph, self._root, self._texts = graph, root, texts
        self._vocabulary = Vocabulary(graph.index())
        self._meanings: dict[str, list[tuple[int, float]]] = {}  # each stem's words, and weights
        for number, word in enumerate(words):
            for stem, weight, longer in word:
                if not longer:
                    self._meanings.setdefault(stem, []).append((number, weight))
        self._holders = {stem: texts.counts(stem) for stem in self._meanings}
        self._rarities = [self._rarity(word) for word in words]

    def _rarity(self, word: Word) -> float:
        own = len(self._holders[word[0].stem])
        every = len({path for it in word if not it.longer for path in self._holders[it.stem]})
        holders = ((own or every) + every) / 2
        return log(1 + (len(self._texts.lengths) - holders + 0.5) / (holders + 0.5))

    def _score(self, stems: Mapping[str, int], length: float) -> float:
        """`length` is a multiple of the usual one."""
        counts: dict[int, float] = {}
        weights: dict[int, float] = {}
        for stem in sorted(stems):
            for word, weight in self._meanings[stem]:
                counts[word] = counts.get(word, 0) + weight * stems[stem]
                weights[word] = max(weights.get(word, 0), weight)
        damping = _K1 * (1 - _B + _B * length)
        return sum(
            self._rarities[word] * weights[word] * count * (_K1 + 1) / (count + damping)
            for word, count in counts.items()
        )

    def run(self, quotations: Quotations, paths: Iterable[str] | None, most: int | None) -> Bodies:
        """Read the `most` best of `paths`. None stands for all."""
        lengths = self._texts.lengths
        usual = sum(lengths.values()) / (len(lengths) or 1) or 1
        held: dict[str, dict[str, int]] = {}
        for stem, holders in self._holders.items():
            for path, count in holders.items():
                held.setdefault(path, {})[stem] = count
        allowed = held.keys() if paths is None else held.keys() & paths
        files = {path: self._score(held[path], lengths[path] / usual) for path in allowed}
        chosen = self._best(files, most or len(files))
        for quotation in quotations.texts:
            stems = self._vocabulary.count(quotation).keys() & self._meanings
            whole = {path: it for path, it in files.items() if stems <= held[path].keys()}
            chosen += self._best(whole, _MOST_QUOTED if stems else 0)
        found = {
            body.node.id: body
            for path, content in read_sources(self._root, sorted(set(chosen)))
            for body in self._bodies(path, split_lines(path, content), quotations)
        }
        return Bodies(files, found)

    def _best(self, scores: Mapping[str, float], count: int) -> list[str]:
        """Product code goes first. To tell takes a file's nodes, so few are asked."""
        best: list[tuple[float, str]] = []
        for score, path in sorted(((it, path) for path, it in scores.items()), reverse=True):
            if len(best) == count and (not best or score < best[0][0]):
                break
            if node := self._graph.node(path):
                prior = _ASIDE if is_aside(node) else _PROSE if node.kind == "document" else 1
                (heappush if len(best) < count else heappushpop)(best, (score * prior, path))
        return [path for _, path in best]

    def _bodies(self, path: str, lines: Sequence[str], quotations: Quotations) -> list[Body]:
        module = self._graph.node(path)
        assert module
        owned = owners(self._graph.nodes_in(path), lines)
        runs = list(map(runs_in, lines))
        stems = self._vocabulary.stems({run for line in runs for run in line})
        sought = {
            run: [it for it in each if it in self._meanings]
            for run, each in stems.items()
            if not self._meanings.keys().isdisjoint(each)
        }
        quoted = quotations.lines_in(lines)
        sizes: Counter[str] = Counter()
        counts: dict[str, Counter[str]] = {}
        best: dict[str, tuple[int, float, int, Node]] = {}
        for number, line in enumerate(runs, 1):
            node = owned.get(number, module)
            sizes[node.id] += len(line)
            if number in quoted or not sought.keys().isdisjoint(line):
                found = [stem for run in line for stem in sought.get(run, ())]
                counts.setdefault(node.id, Counter()).update(found)
                fit = quoted.get(number, 0), self._score(dict.fromkeys(found, 1), 1), -number, node
                best[node.id] = max(best.get(node.id, fit), fit, key=lambda it: it[:3])
        return [
            Body(
                node, self._score(counts[id], sizes[id] / _USUAL_WORDS), -at, lines[-at - 1], words
            )
            for id, (words, _, at, node) in best.items()
        ]
