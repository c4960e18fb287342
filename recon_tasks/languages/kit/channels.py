"""Names for the places on which halves meet. Internal.

Where neither of two files names the other, each records its own half on a *place*: a `Put`, a
`Flow` or a `Call`, in its part's `halves`. Nothing is looked up, so an edit to one half links only
its file. `knowledge/joins.py` finds the steps when they are asked for.

A place is any string. These functions keep one kind's names apart from another's, and let
languages meet on the same place.

A value may lie in containers. A half's `within` and `taken` give their keys, outermost first and
with spaces between. `*` is any key. The last that is taken may be `.name`, for a bound method.
"""

ANY = "*"
MADE = ".()"
"""As the last key that is taken, the instance that a class makes when it is called."""


def parameter(function: str, name: str) -> str:
    """A parameter of the function with this id. What enters it in a call is `passed`."""
    return f"parameter {function} {name}"


def variable(id: str) -> str:
    """A variable or attribute, or the elements of the collection that it holds."""
    return f"variable {id}"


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
