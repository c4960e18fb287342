"""What a test replaces by its name, with `mock.patch` or pytest's `monkeypatch`. Internal."""

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.pytest import is_test_code
from recon_tasks.languages.python.linking.extension import Extension, Output, Source
from recon_tasks.languages.python.linking.values import External, Module, Value, options

_PATCHERS = frozenset(
    f"{owner}.patch{form}"
    for owner in ("unittest.mock", "mock", "mock.mock", "mocker", "pytest_mock.MockerFixture")
    for form in ("", ".object", ".dict")
) | {
    f"{owner}.{it}attr" for owner in ("monkeypatch", "pytest.MonkeyPatch") for it in ("set", "del")
}
_WORDS = frozenset(it.rpartition(".")[2] for it in _PATCHERS)


def _link(source: Source, output: Output) -> None:
    if not is_test_code(source.path):
        return
    slots, found = source.frame.slots, []
    for callee, sites in source.sites.items():
        if _name(source, callee) in _PATCHERS:
            found += sites
    for site in sorted(found, key=lambda it: it.number):
        if type(call := slots[site.slot]) is facts.Call and call.arguments:
            for it in options(_patched(source, call)):
                if type(it) is not External and (target := output.target(it)):
                    output.edge(output.id(site.definition.name), "uses", target, site.line)


def _name(source: Source, function: facts.Term) -> str | None:
    """A callee's dotted name. A fixture goes by the name of its parameter."""
    frame = source.frame
    callee = frame.refer(function)
    if callee is not None:
        return callee.name if type(callee) is External else None
    term, name = frame.expression(function), ""
    while type(term) is facts.Attribute and (name or term.name in _WORDS):
        name = f".{term.name}{name}"
        term = frame.expression(term.base)
    if type(term) is facts.Typed:
        term = frame.expression(term.value)
    return term.name + name if type(term) is facts.Argument else None


def _patched(source: Source, call: facts.Call) -> Value:
    resolver, first = source.resolver, source.written(call.arguments[0])
    if path := first.text():
        top, _, rest = path.partition(".")
        module = resolver.modules.find(source.path, top) if top.isidentifier() else None
        return resolver.follow(module, rest) if rest and type(module) is Module else None
    name = source.frame.text(call.arguments[1]) if call.arguments[1:] else None
    return resolver.attribute(first.value, name) if name else None


EXTENSION = Extension(link=_link)
