import json
import re
import shutil
import subprocess
from itertools import pairwise

import pytest

from recon_tasks import UsageError
from recon_tasks.knowledge.packages import Packaging
from recon_tasks.model import Edge, Node
from recon_tasks.query.export import Export
from recon_tasks.viewer import dot, mermaid
from recon_tasks.viewer.drawing import Size, draw

needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")

AWKWARD = [
    'say "hi"', "ends in \\", "\\N\\G\\l", "<b>&amp;</b>", "a -> b; }", "node", "end", "__init__",
    "`code`", "%% #35; [x](y) |z|", "名前 é 🙂", "{a|b}", "fa:fa-user",
]  # fmt: skip
PACKAGES = Packaging(f"app/p{number}" for number in range(100))


def chain_of(names):
    """Functions of one file, each of which calls the next."""
    nodes = [Node(f"a.py::{name}", "function", name, name, "a.py") for name in names]
    edges = [Edge(a.id, b.id, "calls", (1,)) for a, b in pairwise(nodes)]
    return Export(1, tuple(nodes), tuple(edges), ())


def grid(folders, files, functions):
    """Every function calls its like in the first file of the first folder."""
    nodes, edges = [], []
    for path in (f"app/p{a}/m{b}.py" for a in range(folders) for b in range(files)):
        nodes.append(Node(path, "module", path, path, path))
        for name in (f"f{c}" for c in range(functions)):
            nodes.append(Node(f"{path}::{name}", "function", name, name, path, parent=path))
            edges.append(Edge(f"{path}::{name}", f"app/p0/m0.py::{name}", "calls", (1,)))
    return Export(1, tuple(nodes), tuple(edges), ())


def laid_out(text):
    """The first line that Graphviz draws in each box, and its number of arrows."""
    done = subprocess.run(["dot", "-Tjson"], input=text.encode(), capture_output=True, check=True)
    assert not done.stderr
    graph = json.loads(done.stdout)
    boxes = [it for it in graph["objects"] if "pos" in it]
    labels = [next(it["text"] for it in box["_ldraw_"] if it["op"] == "T") for box in boxes]
    return labels, len(graph.get("edges", ()))


def text_of(language, export):
    return "\n".join(language.lines(draw(export, (), PACKAGES, None, language.MOST)))


@needs_graphviz
def test_graphviz_shows_any_name_as_it_is():
    assert laid_out(text_of(dot, chain_of(AWKWARD))) == (AWKWARD, len(AWKWARD) - 1)


@needs_graphviz
def test_graphviz_keeps_apart_names_that_it_can_not_show():
    names = ["a\nb", "a\\x0ab", "\0", "\ud800", "é" * 20_000, "é" * 20_001]
    labels, arrows = laid_out(text_of(dot, chain_of(names)))
    assert (len(labels), arrows) == (len(names), len(names) - 1)


@needs_graphviz
@pytest.mark.parametrize(
    ("options", "label"),
    [
        ({}, "add_task"),
        ({"level": "module"}, "backend/app/store.py"),
        ({"level": "package"}, "backend/app/routers/"),
        ({"target": "find_user", "depth": 2}, "read_user"),
    ],
)
def test_graphviz_draws_a_project(sandbox, options, label):
    labels, arrows = laid_out(sandbox.copy_fixture("fullstack").project.draw(**options))
    assert label in labels
    assert arrows


@needs_graphviz
def test_graphviz_draws_hundreds_of_symbols(sandbox):
    labels, _ = laid_out(sandbox.copy_fixture("fastapi_shop").project.draw(level="symbol"))
    assert "OrderService.place" in labels


def test_mermaid_gets_names_only_as_plain_letters_and_entities():
    labels = re.findall(
        r'^ +n\d+\("(.*)"\):::function_$', text_of(mermaid, chain_of(AWKWARD)), re.M
    )
    assert not set(re.sub(r"#\d+;", "", "".join(labels))) & set('"<>`#%[]{}|&\\:')
    assert [re.sub(r"#(\d+);", lambda it: chr(int(it[1])), label) for label in labels] == AWKWARD


@pytest.mark.parametrize(
    ("export", "kinds", "boxes"),
    [
        (grid(2, 2, 2), {"function"}, 8),
        (grid(3, 4, 20), {"module"}, 12),
        (grid(5, 20, 2), {"package"}, 5),
    ],
)
def test_a_drawing_is_as_fine_as_fits(export, kinds, boxes):
    drawing = draw(export, (), PACKAGES, None, Size(50, 50))
    assert ({box.kind for box in drawing.boxes}, len(drawing.boxes)) == (kinds, boxes)


def test_a_drawing_says_what_it_leaves_out():
    drawing = draw(grid(80, 1, 1), (), PACKAGES, None, Size(50, 30))
    assert "50 of 80 boxes and 30 of 79 arrows" in drawing.caption
    assert {arrow.target for arrow in drawing.arrows} == {"app/p0/"}
    assert {arrow.source for arrow in drawing.arrows} < {box.id for box in drawing.boxes}


def test_a_target_keeps_its_box_when_its_callers_are_folded():
    target = "app/p0/m0.py::f0"
    drawing = draw(grid(5, 20, 1), {target}, PACKAGES, None, Size(50, 50))
    assert [box.id for box in drawing.boxes if box.is_target] == [target]
    assert ("app/p1/", target, "20") in [arrow[:3] for arrow in drawing.arrows]


@pytest.mark.parametrize("options", [{"format": "svg"}, {"level": "folder"}])
def test_an_unknown_choice_lists_the_known_ones(sandbox, options):
    with pytest.raises(UsageError, match="choose from"):
        sandbox.project.draw(**options)
