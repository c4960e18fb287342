"""Names for the places on which halves meet. Internal.

Where neither of two files names the other, each records its own half on a *place*: a `Put`, a
`Flow` or a `Call`, in its part's `halves`. Nothing is looked up, so an edit to one half links only
its file. `knowledge/joins.py` finds the steps when they are asked for.

A place is any string. These functions keep one kind's names apart from another's, and let
languages meet on the same place.

A value may lie in containers. A half's `within` and `taken` give their keys, outermost first and
with spaces between. `*` is any key. The last that is taken may be `.name`, for a bound method.

A key `@name` is a member of an object whose class the file can't show. In `taken`, the half reads
that member of what is in the place. In `within`, it writes to it, and then the keys before it lead
from the place to the object. `knowledge/members.py` finds the classes.
"""

from recon_tasks.model import SEPARATOR

ANY = "*"
MADE = ".()"
"""As the last key that is taken, the instance that a class makes when it is called."""

ARGUMENT = "("
"""After a member that is a method, this and a position or keyword is an argument of its call."""


def member_of(place: str) -> str:
    """The name of the attribute or method of a class that a place belongs to, if any."""
    kind, _, id = place.partition(" ")
    if kind not in ("variable", "inferred", "result", "parameter"):
        return ""
    _, is_member, name = id.rpartition(SEPARATOR)[2].rpartition(".")
    return name.partition(" ")[0] if is_member else ""


def parameter(function: str, name: str) -> str:
    """A parameter of the function with this id. What enters it in a call is `passed`."""
    return f"parameter {function} {name}"


def variable(id: str) -> str:
    """A variable or attribute, or the elements of the collection that it holds."""
    return f"variable {id}"


def inferred(id: str) -> str:
    """What an attribute holds besides, which a file that knows its class sees without a join."""
    return f"inferred {id}"


def result(function: str) -> str:
    """What the function with this id returns."""
    return f"result {function}"


def subclasses(id: str) -> str:
    """The instances of all classes that inherit from the class with this id."""
    return f"subclasses {id}"


def signal(id: str, sender: str = "") -> str:
    """The receivers of a signal that listen to one sender, or else those that listen to any."""
    return f"signal {id} {sender}"


def task(queue: str, name: str) -> str:
    """The task that a library such as `celery` knows by this name."""
    return f"task {queue} {name}"
