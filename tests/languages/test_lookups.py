"""`Lookups.cached` gives what computing afresh would, and carries the lookups behind it."""

import random

import pytest

from recon_tasks.languages.lookups import (
    MAX_DEPTH,
    MAX_MARKS,
    Group,
    Lookups,
    mark,
    marks_above,
    take_marks,
)
from recon_tasks.workspace.interpreter import tuned_interpreter


class Graph:
    """Each file declares the files that it leads to."""

    root_name, import_roots = "project", ()

    def __init__(self, successors):
        self.successors = successors
        self.computed = 0

    def declarations(self, path):
        return {"next": self.successors[path]} if path in self.successors else {}

    def reach(self, lookups, path):
        return lookups.cached(path, self._reach, lookups, path)

    def _reach(self, lookups, path):
        self.computed += 1
        found = [self.reach(lookups, it) for it in lookups.declared(path, "next") or ()]
        return hash((path, *found))


class MemoGraph(Graph):
    """The same, through a memo for each `Lookups`."""

    def __init__(self, successors):
        super().__init__(successors)
        self.memos = {}

    def reach(self, lookups, path):
        if lookups not in self.memos:
            self.memos[lookups] = lookups.memo(self._reach)
        return self.memos[lookups](lookups, path)


either_way = pytest.mark.parametrize("kind", [Graph, MemoGraph])


def chain(length):
    return {str(at): [str(at + 1)] for at in range(length - 1)}


@either_way
def test_a_remembered_result_carries_its_lookups(kind):
    graph = kind({"a": ["b"], "b": ["absent"]})
    lookups = Lookups(graph)
    graph.reach(lookups, "a")
    first = take_marks(lookups)
    graph.reach(lookups, "a")
    assert take_marks(lookups) == first >= {mark("declared", "b", "next"), mark("file", "absent")}
    assert graph.computed == 3
    assert take_marks(lookups) == set()


@pytest.mark.parametrize("seed", range(20))
@either_way
def test_cycles_give_the_same_in_any_order(seed, kind):
    chance = random.Random(seed)
    names = list("abcdefghij")
    graph = kind({name: chance.sample(names, chance.randrange(3)) for name in names})
    shared = Lookups(graph)
    for name in chance.sample(names, len(names)):
        fresh = Lookups(graph)
        assert graph.reach(shared, name) == graph.reach(fresh, name)
        assert take_marks(shared) == take_marks(fresh)


@pytest.mark.parametrize("step", [1, -1])
@either_way
@tuned_interpreter()
def test_depth_is_limited_alike_in_any_order_and_at_linear_cost(step, kind):
    length = 10 * MAX_DEPTH
    graph = kind(chain(length))
    lookups = Lookups(graph)
    known = [at for at in range(length)[::step] if graph.reach(lookups, str(at)) is not None]
    assert sorted(known) == list(range(length - MAX_DEPTH, length))
    assert graph.computed <= 3 * length


@tuned_interpreter()
def test_giving_up_depends_on_the_links_that_could_shorten_the_chain():
    graph = Graph(chain(5 * MAX_DEPTH))
    lookups = Lookups(graph)
    graph.reach(lookups, "0")
    take_marks(lookups)
    assert graph.reach(lookups, "1") is None
    assert take_marks(lookups) >= {mark("declared", str(at), "next") for at in range(1, MAX_DEPTH)}


def test_a_memo_has_a_value_for_a_call_that_meets_itself():
    lookups = Lookups(Graph({}))
    circle = lookups.memo(lambda at: f"{at} {circle((at + 1) % 3)}", lambda at: f"again {at}")
    assert [circle(0), circle(1)] == ["0 1 2 again 0", "1 2 0 again 1"]


@pytest.mark.parametrize("seed", range(20))
def test_few_marks_tell_of_a_change_in_any_of_many_files(seed):
    choose = random.Random(seed)
    paths = {
        "/".join([*choose.choices("abcdef", k=choose.randrange(5)), f"{at}.ts"])
        for at in range(choose.randrange(1, 6 * MAX_MARKS))
    }
    lookups = Lookups(Graph({path: [] for path in paths}))
    lookups.summarised("all", lambda inner: [inner.declared(path, "next") for path in paths])
    summary = take_marks(lookups)
    assert Group(paths).declaring(lookups, "next") == sorted(paths)
    for marks in (summary, take_marks(lookups)):
        assert len(marks) <= 2 * MAX_MARKS
        for path in paths:
            assert marks & {mark("file", path), *marks_above(path)}
            assert marks & {mark("declared", path, "next"), *marks_above(path, "next")}
            assert not marks & {mark("declared", path, "other"), *marks_above(path, "other")}
