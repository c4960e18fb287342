"""What a framework asks extraction to keep or to see through. Internal.

It is plain data, so extraction knows no framework and a framework needs no parser.
"""

from collections.abc import Iterable
from typing import NamedTuple

from recon_tasks.languages.typescript.terms import Imported


class Cues(NamedTuple):
    """The first five only decide which calls are worth keeping. What a call is, linking decides."""

    calls: frozenset[str] = frozenset()  # last names of callees
    arguments: frozenset[str] = frozenset()  # patterns in an early argument's name, lower-cased
    variables: frozenset[str] = frozenset()  # patterns that start what such an argument holds
    senders: frozenset[str] = frozenset()  # last names of callees that may send a request
    inert: frozenset[str] = frozenset()  # globals whose calls, and what those give, send none
    options: frozenset[str] = frozenset()  # ends of what configures a client, set or called
    rules: frozenset[str] = frozenset()  # keys that mark an object as a proxy's rule
    builders: frozenset[str] = frozenset()  # methods of a parameter that stands for its caller
    handlers: frozenset[str] = frozenset()  # methods that take a path and, last, a callback
    paths: frozenset[str] = frozenset()  # methods that give the path to handlers chained to them
    plugins: frozenset[str] = frozenset()  # callees whose first argument is given a router
    tables: frozenset[str] = frozenset()  # methods whose second argument is an object of handlers
    decorators: frozenset[str] = frozenset()  # names of those whose arguments are declared
    composing: frozenset[str] = frozenset()  # packages in whose importers all decorators are
    wrappers: frozenset[Imported] = frozenset()  # functions that stand for their first argument
    stores: frozenset[Imported] = frozenset()  # functions that are given an object of actions
    actions: frozenset[str] = frozenset()  # keys of options whose functions are nodes
    loaders: frozenset[Imported] = frozenset()  # `f(() => import("x"))` is the default of "x"


def united(cues: Iterable[Cues]) -> Cues:
    return Cues._make(frozenset().union(*sets) for sets in zip(*cues, strict=True))
