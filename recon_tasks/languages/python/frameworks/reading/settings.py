"""What `django.conf.settings.NAME` stands for. Internal.

Django picks its settings module at run time. Here it is any module in a usual place that lists
`INSTALLED_APPS`, itself or through a star import.
"""

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.reading.values import Snippet
from recon_tasks.languages.python.linking.values import Variable

_IN_A_PACKAGE = ("base.py", "common.py", "default.py", "defaults.py", "production.py", "prod.py")
_DEFAULTS = {"AUTH_USER_MODEL": "auth.User"}


def as_setting(reader: Reader, snippet: Snippet) -> Snippet | None:
    """If the snippet reads a Django setting that the project gives, its value."""
    snippet = reader.opened(snippet)
    if not isinstance(snippet.term, facts.Attribute) or not snippet.term.name.isupper():
        return None
    is_setting = (
        reader.names.known_as(reader.head(snippet.at(snippet.term.base))) == "django.settings"
    )
    return setting(reader, snippet.path, snippet.term.name) if is_setting else None


def setting(reader: Reader, asker: str, name: str) -> Snippet | None:
    """The value on which all settings modules agree."""
    names = reader.names
    modules = names.lookups.cached("django settings", _modules, names) or ()
    for path in modules:
        if isinstance(variable := names.find(path, name), Variable):
            values = [reader.value(Snippet(other, name)) for other in modules]
            constants = [value.term if isinstance(value, Snippet) else value for value in values]
            agree = constants.count(constants[0]) == len(constants)
            return reader.assigned(variable) if agree else Snippet(path, None)
    if modules and name in _DEFAULTS:
        return Snippet(asker, facts.Literal("str", _DEFAULTS[name]))
    return Snippet(asker, None)


def _modules(names: ResolvedNames) -> list[str]:
    named = names.lookups.named
    paths = [*named("settings.py")]
    paths += [path for name in _IN_A_PACKAGE for path in named(name) if "settings/" in path]
    return [
        path
        for path in paths
        if not names.is_test(path) and isinstance(names.find(path, "INSTALLED_APPS"), Variable)
    ]
