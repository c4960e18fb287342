from hypothesis import given, settings
from hypothesis import strategies as st

from recon_tasks.knowledge import ordering

names = st.sampled_from("abcdefgh")
weighted = st.dictionaries(
    st.tuples(names, names).filter(lambda ends: ends[0] != ends[1]), st.integers(1, 9), max_size=20
)
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def arrows_of(pairs):
    arrows = {}
    for source, target in pairs:
        arrows.setdefault(source, []).append(target)
    return arrows


def closure(pairs):
    reached = set(pairs)
    while more := {(a, d) for a, b in reached for c, d in reached if b == c} - reached:
        reached |= more
    return reached


@quick
@given(weighted)
def test_components_are_the_nodes_that_reach_each_other(weights):
    reached, nodes = closure(weights), {name for ends in weights for name in ends}
    expected = {
        tuple(sorted(b for b in nodes if a == b or {(a, b), (b, a)} <= reached)) for a in nodes
    }
    assert sorted(map(tuple, ordering.components(arrows_of(weights)))) == sorted(expected)


@quick
@given(weighted)
def test_only_arrows_on_a_cycle_point_up_whatever_their_order(weights):
    layer, reached = ordering.layers(weights), closure(weights)
    assert all(layer[a] > layer[b] or (b, a) in reached for a, b in weights)
    assert layer == ordering.layers(dict(reversed(weights.items())))


@quick
@given(weighted)
def test_dropping_shortcuts_keeps_what_is_reached_with_no_arrow_to_spare(weights):
    downward = [(a, b) for a, b in weights if a < b]
    kept = ordering.without_shortcuts(arrows_of(downward))
    assert closure(kept) == closure(downward)
    assert not any(arrow in closure(set(kept) - {arrow}) for arrow in kept)


def test_the_lighter_direction_of_a_cycle_is_the_one_that_points_up():
    weights = {("web", "db"): 8, ("db", "base"): 8, ("base", "web"): 1, ("db", "web"): 2}
    assert ordering.layers(weights) == {"base": 0, "db": 1, "web": 2}


def test_a_long_chain_needs_no_recursion():
    ring = {f"m{n}": [f"m{(n + 1) % 5000}"] for n in range(5000)}
    assert [len(members) for members in ordering.components(ring)] == [5000]
