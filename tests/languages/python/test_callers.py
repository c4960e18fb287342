"""Steps of Python that only a question makes, so that no edge shows them."""

from recon_tasks.knowledge import members

TREE = """
class Node:
    @property
    def size(self): ...
    def show(self): ...
class Leaf(Node):
    @property
    def size(self): ...
    def show(self): ...
class Pair(Node):
    left: Node
    def show(self): self.left.show()
class Marked(Node):
    def show(self): super().show()
def weigh(node: Node): return node.size
"""

MEMBERS = """
class Row:
    def trim(self): ...
    def drop(self): ...
class Trim:
    def process(self, row): row.trim()
class Stack:
    def __init__(self): self.steps, self.first = [], Row()
    def stop(self): ...
    def run(self):
        for step in self.steps:
            step.process(Row())
class Guard:
    def __init__(self, stack): self.halt = stack.stop
    def trip(self): self.halt()
def fill(stack):
    stack.steps.append(Trim())
    stack.first.drop()
def start(stack): stack.run()
fill(Stack()), Guard(Stack()), start(Stack())
"""


def callers(sandbox, name):
    sandbox.write({"tree.py": TREE})
    sandbox.build()
    return [(it.id, it.via) for it in sandbox.project.callers(f"tree.py::{name}").results]


def test_a_call_of_a_namesake_reaches_overrides_unless_it_is_on_super(sandbox):
    assert callers(sandbox, "Leaf.show") == [("tree.py::Pair.show", "dispatch")]


def test_reading_a_property_reaches_its_overrides(sandbox):
    assert callers(sandbox, "Leaf.size") == [("tree.py::weigh", "dispatch")]


def test_a_caller_that_a_step_shows_is_not_also_unresolved(sandbox):
    sandbox.write({"app.py": MEMBERS + "def guess(it): it.run()\n"})
    sandbox.build()
    answer = sandbox.project.callers("Stack.run", possible=True)
    assert [it.id for it in answer.results] == ["app.py::start"]
    assert answer.unresolved_count == 1


def test_a_step_through_members_is_the_same_from_either_end(sandbox):
    sandbox.write({"app.py": MEMBERS})
    sandbox.build()
    steps = [it for it in sandbox.project.export().edges if "callback" in it.tags]
    assert len(steps) == 5
    for step in steps:
        assert step.source in [it.id for it in sandbox.project.callers(step.target).results]
        assert step.target in [it.id for it in sandbox.project.callees(step.source).results]


def test_following_a_class_gives_the_steps_that_looking_at_each_use_does(sandbox, monkeypatch):
    project = sandbox.write({"app.py": MEMBERS}).project
    ids = [it.id for it in project.export().nodes if it.kind == "method"]
    by_use = [project.callers(id) for id in ids]
    monkeypatch.setattr(members, "_FEW", 0)
    monkeypatch.setattr(members, "_STEPS", 1000)
    assert [project.callers(id) for id in ids] == by_use


def test_other_classes_uses_of_a_member_name_are_not_looked_at(sandbox, monkeypatch):
    others = "".join(f"def use_{n}(it): it.steps.append(Other())\n" for n in range(40))
    sandbox.write({"app.py": MEMBERS, "other.py": "class Other: ...\n" + others}).build()
    asked, classes = set(), members.Members._classes

    def recorded(self, place, keys):
        asked.add(place)
        return classes(self, place, keys)

    monkeypatch.setattr(members.Members, "_classes", recorded)
    found = sandbox.project.callees("Stack.run").results
    assert "app.py::Trim.process" in [it.id for it in found]
    assert not [it for it in asked if "other.py" in it]
