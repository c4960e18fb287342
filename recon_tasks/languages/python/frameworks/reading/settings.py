"""What `django.conf.settings.NAME` stands for. Internal.

Django picks its settings module at run time. Here it is any module in a usual place that lists
`INSTALLED_APPS`, itself or through a star import.
"""

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.names import Names
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.reading.values import Term
from recon_tasks.languages.python.linking.values import Variable

_IN_A_PACKAGE = ("base.py", "common.py", "default.py", "defaults.py", "production.py", "prod.py")
_DEFAULTS = {"AUTH_USER_MODEL": "auth.User"}


def as_setting(reader: Reader, term: Term) -> Term | None:
    """If the term reads a Django setting that the project gives, its value."""
    term = reader.expression(term)
    if not isinstance(term.expr, facts.Attribute) or not term.expr.name.isupper():
        return None
    is_setting = reader.names.known_as(reader.head(term.at(term.expr.base))) == "django.settings"
    return setting(reader, term.path, term.expr.name) if is_setting else None


def setting(reader: Reader, asker: str, name: str) -> Term | None:
    """The value on which all settings modules agree."""
    names = reader.names
    modules = names.lookups.cached("django settings", _modules, names) or ()
    for path in modules:
        if isinstance(variable := names.find(path, name), Variable):
            values = [reader.value(Term(other, name)) for other in modules]
            constants = [value.expr if isinstance(value, Term) else value for value in values]
            agree = constants.count(constants[0]) == len(constants)
            return reader.assigned(variable) if agree else Term(path, None)
    if modules and name in _DEFAULTS:
        return Term(asker, facts.Literal("str", _DEFAULTS[name]))
    return Term(asker, None)


def _modules(names: Names) -> list[str]:
    named = names.lookups.named
    paths = [*named("settings.py")]
    paths += [path for name in _IN_A_PACKAGE for path in named(name) if "settings/" in path]
    return [
        path
        for path in paths
        if not names.is_test(path) and isinstance(names.find(path, "INSTALLED_APPS"), Variable)
    ]
