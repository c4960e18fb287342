import json

import pytest

from recon_tasks import TargetNotFound, UsageError
from recon_tasks.query.export import plain

CHAIN = {
    "app/low.py": """
        def bottom(): ...
        def low(): bottom()
    """,
    "app/mid.py": """
        from app.low import low
        class Base: ...
        class Mid(Base):
            def run(self): low(); unknown()
        def sibling(): low()
    """,
    "top.py": """
        from app.mid import Mid
        def high(): Mid().run()
        def top(): high()
    """,
}


def names(export):
    return {node.name for node in export.nodes}


@pytest.fixture
def project(sandbox):
    return sandbox.write(CHAIN).project


@pytest.mark.parametrize(
    ("depth", "expected"),
    [
        (None, {"high", "run", "low"}),
        (2, {"top", "high", "run", "low", "bottom"}),
        (0, {"top", "high", "run", "low", "bottom"}),
    ],
)
def test_a_walk_from_a_target_never_turns_round(project, depth, expected):
    assert names(project.export("Mid.run", depth=depth, kind="calls")) == expected


def test_a_part_has_the_shape_of_the_whole_and_no_loose_edge(project):
    whole, part = project.export(), project.export("Mid")
    assert names(part) == {"Base", "Mid", "run", "high", "low"}
    ids = {node.id for node in part.nodes}
    assert part.nodes == tuple(node for node in whole.nodes if node.id in ids)
    assert part.edges == tuple(e for e in whole.edges if e.source in ids and e.target in ids)
    assert [item.name for item in part.unresolved] == ["unknown"]


def test_a_folder_stands_for_all_in_it(project):
    assert {"bottom", "sibling", "high"} <= names(project.export("app/"))
    assert "top.py::top" not in {node.id for node in project.export("app/").nodes}


def test_kinds_choose_edges_and_leave_every_node(project):
    export = project.export(kind=["inherits", "imports"])
    assert {edge.kind for edge in export.edges} == {"inherits", "imports"}
    assert export.nodes == project.export().nodes


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"kind": "class"}, UsageError, "no kind of edge"),
        ({"depth": 2}, UsageError, "from a target"),
        ({"target": "low", "depth": -1}, UsageError, "not -1"),
        ({"target": "nowhere"}, TargetNotFound, "nowhere"),
    ],
)
def test_bad_arguments_are_named(project, arguments, error, words):
    with pytest.raises(error, match=words):
        project.export(**arguments)


def test_the_command_prints_what_the_methods_give(sandbox, project):
    printed = sandbox.recon("export", "Mid.run", "--depth", "2", "--kind", "calls,uses").stdout
    assert json.loads(printed) == plain(project.export("Mid.run", depth=2, kind=("calls", "uses")))
    drawn = sandbox.recon("export", "--format", "mermaid", "--level", "module").stdout
    assert drawn == project.draw(format="mermaid", level="module")
    assert "--format dot" in sandbox.recon("export", "--level", "module", code=2).stderr
