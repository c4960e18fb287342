"""The resolver: what names, attributes and calls stand for, across files. Internal.

It builds the rules of inference, from the bottom up, and is the one door to them. They keep nothing
between files but through `Lookups.cached`, so each answer carries the lookups behind it, whichever
file asked first.
"""

from collections.abc import Sequence

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python.facts import Term
from recon_tasks.languages.python.linking.calls import Calls
from recon_tasks.languages.python.linking.classes import Classes
from recon_tasks.languages.python.linking.evaluation import Hooks
from recon_tasks.languages.python.linking.frames import Frame, Semantics
from recon_tasks.languages.python.linking.generics import Generics
from recon_tasks.languages.python.linking.members import Members
from recon_tasks.languages.python.linking.modules import Modules
from recon_tasks.languages.python.linking.names import Names
from recon_tasks.languages.python.linking.overloads import Overloads
from recon_tasks.languages.python.linking.protocols import Protocols
from recon_tasks.languages.python.linking.signatures import Signatures
from recon_tasks.languages.python.linking.values import Value
from recon_tasks.languages.python.linking.variables import Variables
from recon_tasks.languages.python.linking.written import Written


class Resolver:
    def __init__(self, lookups: Lookups) -> None:
        hooks, modules = Hooks(), Modules(lookups)
        names = Names(lookups, modules, self)
        classes = Classes(lookups, names, self)
        members = Members(lookups, names, classes, hooks)
        generics = Generics(names, classes)
        signatures = Signatures(names, generics, self)
        overloads = Overloads(lookups, classes, signatures, self)
        calls = Calls(lookups, names, members, generics, signatures, overloads, hooks, self)
        variables = Variables(lookups, names, classes, members, generics, calls, hooks, self)
        protocols = Protocols(classes, members, variables, calls)
        self._semantics = Semantics(
            names, classes, members, generics, calls, variables, protocols, hooks
        )
        self.lookups, self.hooks, self.modules, self.names = lookups, hooks, modules, names
        self.classes, self.members, self.calls = classes, members, calls
        self.qualname, self.fields, self.ancestry = names.qualname, names.fields, classes.ancestry
        self.attribute, self.follow = members.attribute, variables.follow
        self.read, self.result = variables.read, calls.result
        self.each, self.awaited = protocols.each, protocols.awaited

    def frame(self, path: str, receiver: Value = None, slots: Sequence[Term] = ()) -> Frame:
        return Frame(self._semantics, path, receiver, slots)

    def written(self, path: str, term: Term) -> Written:
        """A term from the declarations of a file. A string is one of its global names."""
        return Written(self.frame(path), term)

    def strings(self, path: str, name: str) -> list[str | None]:
        """The items of a global list of strings, with None for each that is unknown."""
        return [item.text() for item in self.written(path, name).items()]
