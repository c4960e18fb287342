"""Steps of Python that only a question makes, so that no edge shows them."""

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


def callers(sandbox, name):
    sandbox.write({"tree.py": TREE})
    sandbox.build()
    return [(it.id, it.via) for it in sandbox.project.callers(f"tree.py::{name}").results]


def test_a_call_of_a_namesake_reaches_overrides_unless_it_is_on_super(sandbox):
    assert callers(sandbox, "Leaf.show") == [("tree.py::Pair.show", "dispatch")]


def test_reading_a_property_reaches_its_overrides(sandbox):
    assert callers(sandbox, "Leaf.size") == [("tree.py::weigh", "dispatch")]
