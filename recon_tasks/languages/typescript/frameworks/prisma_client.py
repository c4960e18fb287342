"""Prisma's client: `prisma.user.findMany()` uses the model `User` of the schema. Internal."""

from collections.abc import Iterable

from recon_tasks.languages import node_id
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.typescript import prisma
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.paths import parent
from recon_tasks.languages.typescript.linking.values import Context, Defined
from recon_tasks.languages.typescript.terms import (
    Argument,
    Call,
    Declared,
    Imported,
    Member,
    New,
    OneOf,
    Parameter,
    Term,
    Typed,
)

OPERATIONS = (
    "findMany", "findFirst", "findFirstOrThrow", "findUnique", "findUniqueOrThrow", "create",
    "createMany", "createManyAndReturn", "update", "updateMany", "updateManyAndReturn", "upsert",
    "delete", "deleteMany", "count", "aggregate", "groupBy",
)  # fmt: skip

_MAX_STEPS = 40


def link(file: File, found: Findings) -> None:
    for site in [it for it in file.body.sites if it.name and it.name in OPERATIONS]:
        match file.names.term(site.term):
            case Member(Member(client, name)) if _is_client(file, client):
                if model := _model(file, name):
                    found.part.edge(file.id_at(site.source), "uses", model, site.line)


def _is_client(file: File, term: Term) -> bool:
    """Whether a term leads to an imported `PrismaClient`, which is generated and so not read."""
    evaluator = file.evaluator
    waiting: list[tuple[Term, Context]] = [(term, file.at)]
    for _ in range(_MAX_STEPS):
        if not waiting:
            break
        term, at = waiting.pop()
        inner: Iterable[Term] = ()
        match term:
            case Imported(name="PrismaClient") | Member(
                Imported() | Declared(), "PrismaClient" | "TransactionClient"
            ):
                return True
            case Call(Member(owner, "$extends")) | Parameter(
                Argument(Call(Member(owner, "$transaction")))
            ):
                inner = [owner]
            case New(name) | Typed(name) | Call(name):
                inner = [name]
            case OneOf(options):
                inner = options
            case Declared() | Imported() | Member():
                if isinstance(found := evaluator.name(term, at), Defined):
                    typing, at = evaluator.declared.typing(found), found.at
                    results = (it.returns for it in typing.signatures[:1])
                    inner = [typing.annotation, typing.value, typing.superclass, *results]
        waiting += [(it, at) for it in inner if it]
    return False


def _model(file: File, name: str) -> str | None:
    """The model of that name in the one schema that has it, or the one in the file's package."""
    lookups, packages = file.evaluator.lookups, file.evaluator.modules.packages
    found = [
        (folder, node_id(path, spelled))
        for folder in map(parent, lookups.named("schema.prisma"))
        for spelled in dict.fromkeys((name[:1].upper() + name[1:], name))
        if (path := prisma.declaring(lookups, folder, spelled))
    ]
    if len(found) > 1:
        home = packages.around(parent(file.path))[:1]
        found = [it for it in found if packages.around(it[0])[:1] == home]
    return found[0][1] if len(found) == 1 else None
