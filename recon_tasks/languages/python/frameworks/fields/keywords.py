"""The fields that keywords name: of constructors, factories and SQLAlchemy's queries. Internal."""

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.entities.kinds import framework_of
from recon_tasks.languages.python.frameworks.fields.expressions import Mentions
from recon_tasks.languages.python.frameworks.fields.schema import Schema
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet
from recon_tasks.languages.python.linking.extension import Site
from recon_tasks.languages.python.linking.values import Class, External, Function, Variable

MAX_CHAIN = 100

_OF_CLASSES = ("create", "create_batch", "build", "build_batch", "model_construct")
_STATEMENTS = frozenset(
    f"{package}.{name}"
    for package in ("sqlalchemy", "sqlmodel")
    for name in ("select", "update", "insert", "delete")
)
_CHOOSING = ("query", "select", "select_from", "join", "outerjoin")
"""Methods whose first argument becomes the subject of a later `filter_by`."""


def link(file: File, found: Findings) -> None:
    callees = dict.fromkeys([call.function for call in file.terms(facts.Call) if call.keywords])
    made_by = {it: making for it in callees if (making := _making(file, it))}
    qualified = [it for it in made_by if _attribute(file, it)[:1].isupper()]
    for site in file.sites_of(made_by.keys() - qualified) + file.sites_of(qualified):
        if type(call := file.slots[site.slot]) is facts.Call and call.keywords:
            _construct(file, found, site, *made_by[call.function])
    for site in file.method_sites("filter_by", "values"):
        call = file.slots[site.slot]
        if type(call) is not facts.Call or not (call.keywords or _starts_with_dict(file, call)):
            continue
        if (made := file.made(file.snippet(site.slot))) and (model := _subject(file, made)):
            names = _keywords(file, made.call) + _keys(file, made.argument(0))
            _use(file, found, site, model, names)


def _starts_with_dict(file: File, call: facts.Call) -> bool:
    return bool(call.arguments and file.mapping(file.snippet(call.arguments[0])))


def _attribute(file: File, callee: facts.Term) -> str:
    term = file.frame.expression(callee)
    return term.name if type(term) is facts.Attribute else ""


def _making(file: File, callee: facts.Term) -> tuple[Class, Class] | None:
    """If a callee makes a model from its keywords, its class and that model."""
    function, names, method = file.frame.expression(callee), file.names, ""
    if type(function) is facts.Attribute:
        if function.name in _OF_CLASSES:
            callee, method = function.base, function.name
        elif not function.name[0].isupper():  # as in `models.Book(...)`
            return None
    if type(found := file.frame.value(callee)) is not Class:
        return None
    cls = Class(found.path, found.name)
    model = names.lookups.cached(("constructs", cls), _constructed, names, cls)
    if model is None or (model == cls and method not in ("", "model_construct")):
        return None
    return cls, model


def _construct(file: File, found: Findings, site: Site, cls: Class, model: Class) -> None:
    call, names = file.slots[site.slot], file.names
    assert type(call) is facts.Call
    header = names.header(names.in_class(cls, "__init__"))
    taken = {it.name for it in header.parameters} if header else set()
    given = [name for name in _keywords(file, call) if name not in taken]
    if framework_of(file, model) == "django":
        mentions = Mentions(file, found.part, site.definition.name, site.line, model)
        for name in given:
            mentions.path(name)
    else:
        _use(file, found, site, model, given)


def _constructed(names: ResolvedNames, cls: Class) -> Class | None:
    """The model that calling a class makes: itself, or that of a factory of factory_boy."""
    reader = Reader(names)
    if framework := framework_of(reader, cls):
        return None if framework == "enum" else cls
    is_factory = any(name.startswith("factory.") for name in reader.known_as(cls))
    return Schema(names).described_by(cls) if is_factory else None


def _keywords(file: File, call: facts.Call) -> list[str]:
    spread = [file.snippet(value) for name, value in call.keywords if name == "**"]
    return [name for name, _ in call.keywords] + [key for it in spread for key in _keys(file, it)]


def _keys(file: File, mapping: Snippet | None) -> list[str]:
    return [key for key in file.mapping(mapping) if isinstance(key, str)]


def _use(file: File, found: Findings, site: Site, model: Class, names: list[str]) -> None:
    source = found.part.id(site.definition.name)
    for name in names:
        member = file.names.in_class(model, name)
        if isinstance(member, Variable | Function) and (id := file.names.id_of(member)):
            found.part.edge(source, "uses", id, site.line)


def _subject(file: File, call: Made) -> Class | None:
    """The mapped class that a statement's `filter_by` or `values` speaks of."""
    for _ in range(MAX_CHAIN):
        receiver = file.opened(call.receiver) if call.receiver else None
        if (
            receiver
            and isinstance(receiver.term, facts.Attribute)
            and receiver.term.name == "query"
        ):
            return _mapped(file, receiver.term.base)
        earlier = file.made(receiver)
        if earlier is None:
            return None
        call = earlier
        is_statement = type(call.callee) is External and file.is_a(call.callee, *_STATEMENTS)
        if is_statement or call.method in _CHOOSING:
            subject = call.argument(0)
            if subject is None or subject.path != file.path:
                return None
            written = file.opened(subject).term
            if isinstance(written, facts.Attribute) and not _mapped(file, subject.term):
                # `select(User.name)` is of User, but `join(User.posts)` is not.
                return None if "join" in call.method else _mapped(file, written.base)
            return _mapped(file, subject.term)
    return None


def _mapped(file: File, term: facts.Term) -> Class | None:
    cls = file.frame.value(term)
    if type(cls) is not Class:
        return None
    cls = Class(cls.path, cls.name)
    return cls if framework_of(file, cls) in ("sqlalchemy", "sqlmodel") else None
