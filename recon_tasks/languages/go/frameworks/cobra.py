"""cobra's commands, each named by what a user types after the program's own name. Internal."""

from msgspec import Struct
from msgspec.msgpack import decode, encode

from recon_tasks.languages.go.frameworks.holders import Holders, mounts
from recon_tasks.languages.go.linking.file import File, library_name
from recon_tasks.languages.go.terms import Call, Library, Member, Term, without_pointer
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import without_settings
from recon_tasks.languages.kit.routing.mounts import Mount, Role, Router
from recon_tasks.languages.kit.text import only
from recon_tasks.languages.lookups import Lookups
from recon_tasks.model import EntryPoint

_COMMAND = Library("github.com/spf13/cobra", "Command")
_RUNS = ("Run", "RunE")


class _Command(Struct, array_like=True):
    """A command whose name still lacks its parents'."""

    router: Router
    target: str
    line: int


def link(file: File, found: Findings) -> bytes | None:
    if file.home.is_test:
        return None
    holders, commands = Holders(file, found, "cobra", _role_of), []
    for term, made in file.checker.literals:
        if made == _COMMAND:
            use = without_settings(only(file.texts(term.field("Use"))))
            router = holders.make(term, "".join(use.split()[:1]))
            for run in map(term.field, _RUNS):
                commands += [_Command(router, it, term.line) for it in _targets(file, run)]
    for call, callee in file.calls:
        if library_name(callee, _COMMAND.path) != "Command.AddCommand":
            holders.hand_over(call, callee)
        elif parent := holders.held(file.receiver(call)):
            for child in filter(None, map(holders.held, call.arguments)):
                found.mount(child, Mount(parent))
    for store in file.body.stores:
        field = store.target
        if type(field) is Member and field.name in _RUNS and (own := holders.held(field.owner)):
            commands += [_Command(own, it, store.line) for it in _targets(file, store.value)]
    holders.finish()
    return encode(commands) if commands else None


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    known, entries = mounts(lookups), []
    for it in decode(pending, type=list[_Command]):
        for place in known.places(it.router):
            words = [word for word in place.prefixes if word]
            name = " ".join(words[1:] or words)
            entries.append(EntryPoint("command", name, it.target, it.line, it.line))
    part.entry_points += dict.fromkeys(entries)


def _role_of(type_: Term) -> Role | None:
    return Role.UNSURE if without_pointer(type_) == _COMMAND else None


def _targets(file: File, run: Term) -> list[str]:
    """The function, the one that a call wraps, or else the one that makes it."""
    call = file.origin(run)
    if type(call) is not Call:
        return file.functions(run)
    wrapped = [found for it in call.arguments if (found := file.functions(it))]
    return wrapped[0] if len(wrapped) == 1 else file.functions(call.callee)
