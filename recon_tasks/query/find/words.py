"""Turn a query into the stems to look for, and a source into those that it holds. Internal."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from recon_tasks.store.graph.search import Index, is_unspaced, spaced, split_humps

_MOST_WORDS = 48
_SHORTEST_START = 4

_FILLER = """
a about an and any are as at be been by can could did do does for from had has have how i if in
into is it its me my of on one or our should so some than that the their them then there these
they this those to us was we were what when where which while who why will with would you your
"""
FILLER = frozenset(_FILLER.split())

# `doesn't` goes whole, and `user's` leaves `user`.
_CONTRACTION = re.compile(
    r"\b[a-z]{1,7}n['\u2019]t\b|\blet['\u2019]s\b|(?<=\w)['\u2019](?:s|d|m|re|ve|ll)\b", re.I
)

runs_in = re.compile(r"[^\x00-/:-@\[-`{-\x7f]+").findall
"""The pieces of a text between ASCII's spaces and signs. Each holds a few words at most."""

# Words that programmers use for one another, and their usual short forms.
_ALIKE = """
create make build generate new | get fetch retrieve load | delete remove drop | find search lookup
check verify validate | convert turn transform | run execute call | show display render
update change modify | add insert append | save store persist | start begin | error exception
folder directory dir | database db | string str | message msg | permission perm | number num
config configuration settings | function func | temporary temp tmp | context ctx | object obj
"""


class Spelling(NamedTuple):
    """One way in which a word may appear in the index."""

    stem: str
    weight: float = 1.0
    longer: bool = False  # any longer stem that starts with it


Word = tuple[Spelling, ...]
"""One word of a query. Its first spelling is the word itself."""


class Vocabulary:
    """The stems in sources. Most runs of letters recur, so each is stemmed once."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._stems: dict[str, list[str]] = {}

    def stems(self, runs: Collection[str]) -> dict[str, list[str]]:
        new = [run for run in runs if run not in self._stems]
        stems = self._index.stems(split_humps(spaced(run)) for run in new)
        self._stems.update(zip(new, stems, strict=True))
        return {run: self._stems[run] for run in runs}

    def count(self, text: str) -> dict[str, int]:
        runs = Counter(runs_in(text))
        counts: dict[str, int] = {}
        for run, stems in self.stems(runs).items():
            for stem in stems:
                counts[stem] = counts.get(stem, 0) + runs[run]
        return counts


def words_of(index: Index, query: str) -> list[Word]:
    groups = [group.split() for group in _ALIKE.replace("\n", "|").split("|")]
    plain = _plain_words(_CONTRACTION.sub(" ", query))[:_MOST_WORDS]
    kept = [word for word in plain if word not in FILLER] or plain
    # "log out" may be spelled `logout`.
    joined = [(a, b) for a, b in pairwise(plain) if (a + b).isascii()]
    texts = [*kept, *map("".join, joined), *(word for group in groups for word in group)]
    stem = {text: it[0] for text, it in zip(texts, index.stems(texts), strict=True) if it}
    words: dict[str, Word] = {}
    for word in filter(stem.__contains__, kept):
        own = stem[word]
        others = [Spelling(stem[a + b]) for a, b in joined if word in (a, b)]
        others += [
            Spelling(stem[other], 0.5)
            for group in groups
            if own in map(stem.get, group)
            for other in group
            if stem[other] != own
        ]
        words.setdefault(own, (Spelling(own), *others, *_partial(word, own, alone=len(kept) == 1)))
    return list(words.values())


def _partial(word: str, stem: str, *, alone: bool) -> Iterator[Spelling]:
    """`slug` finds `slugify`, and `authentication` finds `auth`."""
    if is_unspaced(word):
        if len(word) == 1:
            yield Spelling(stem, longer=True)
    elif len(stem) >= _SHORTEST_START - alone:
        yield Spelling(stem, 0.5, longer=True)
        yield from (Spelling(stem[:end], 0.3) for end in range(_SHORTEST_START, len(stem[:20])))


def _plain_words(query: str) -> list[str]:
    text = split_humps(spaced(query))
    if text.isascii():
        return "".join(c if c.isalnum() else " " for c in text).lower().split()
    from unicodedata import category

    words = "".join(c if category(c)[0] in "LNM" else " " for c in text).lower().split()
    # The last letter of a run is already in the pair before it.
    return [
        word
        for before, word in pairwise(["", *words])
        if not (len(word) == 1 and is_unspaced(word) and before[1:] == word)
    ]
