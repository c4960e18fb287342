"""One line for each relation."""

import pytest

from recon_tasks.model import Node
from recon_tasks.viewer.relations import lines


def drawn(declared, framework):
    """Each relation is written as `A.field B many_to_one`."""
    relations = {"A": [], "B": []}
    for text in declared:
        owner, field, target, multiplicity = text.replace(".", " ").split()
        relations[owner].append({"field": field, "target": target, "multiplicity": multiplicity})
    nodes = [
        Node(id, "class", id, id, details={"entity": {"framework": framework, "relations": its}})
        for id, its in relations.items()
    ]
    return sorted(
        f"{it.source}.{it.field} {it.multiplicity} {it.back}".strip() for it in lines(nodes)
    )


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        (
            ["A.b B many_to_one", "A.b_id B many_to_one", "B.all A one_to_many"],
            ["A.b many_to_one all"],
        ),
        (["A.b B one_to_one", "B.a A one_to_one"], ["A.b one_to_one a"]),
        (["A.b B many_to_one", "B.a A one_to_one"], ["A.b one_to_one a"]),
        (["A.bs B many_to_many", "B.all A many_to_many"], ["A.bs many_to_many all"]),
        (["A.up A many_to_one", "A.down A one_to_many"], ["A.up many_to_one down"]),
        (["A.peers A many_to_many"], ["A.peers many_to_many"]),
        (["A.b B many_to_one", "B.a A many_to_one"], ["A.b many_to_one", "B.a many_to_one"]),
        (
            ["A.x B many_to_one", "A.y B many_to_one", "B.all A one_to_many"],
            ["A.x many_to_one", "A.y many_to_one"],
        ),
    ],
)
def test_the_two_ends_of_a_relation_are_one_line(declared, expected):
    assert drawn(declared, "sqlalchemy") == expected


def test_django_declares_each_relation_once():
    assert len(drawn(["A.b B one_to_one", "B.a A one_to_one"], "django")) == 2
