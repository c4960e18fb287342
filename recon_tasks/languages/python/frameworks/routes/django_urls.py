"""Django's URL patterns: `path`, `re_path`, `include` and `ROOT_URLCONF`. Internal."""

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import ANY, Action
from recon_tasks.languages.kit.routing.mounts import Mount, Router, unidentified
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import text, texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Member, Snippet, Value
from recon_tasks.languages.python.frameworks.routes import ninja, rest_framework
from recon_tasks.languages.python.frameworks.routes.django_names import name_route
from recon_tasks.languages.python.frameworks.routes.django_views import actions_of
from recon_tasks.languages.python.frameworks.routes.lists import Lists
from recon_tasks.languages.python.linking.values import External, Function, Module, Variable
from recon_tasks.model import UNKNOWN

_REGEX = ("django.re_path", "django.url")


def link(file: File, found: Findings) -> None:
    patterns = _Patterns(file, found)
    patterns.walk_rest("path", "re_path", "url")
    if "ROOT_URLCONF" in file.definitions:
        for name in texts(file, file.assigned(Variable(file.path, "ROOT_URLCONF"))):
            if router := patterns.of_module(file.names.module(file.path, name)):
                found.mount(router, Mount(None))


class _Patterns(Lists):
    family = "django"
    root_name = "urlpatterns"

    def is_entry(self, call: Made) -> bool:
        return self.file.is_a(call.callee, "django.path", *_REGEX)

    def of_module(self, module: Value) -> Router | None:
        if not isinstance(module, Module):
            return None
        if self.file.names.defines(module.path, self.root_name):
            return self.router(module.path, self.root_name)
        variable = self.file.names.in_module(module, self.root_name)
        return self.router(variable.path, variable.name) if isinstance(variable, Variable) else None

    def add(self, call: Made, parent: Router, line: int) -> None:
        file, view = self.file, call.argument(1, "view")
        for route in texts(file, call.argument(0, "route", "regex")):
            if file.is_a(call.callee, *_REGEX):
                route = route.removeprefix("^").removesuffix(r"\Z")
                route = route if route.endswith(r"\$") else route.removesuffix("$")
            if view is not None and self._is_include(view):
                self._include(view, self.below(parent, route, self._namespace(view)), line)
            else:
                for action in actions_of(file, view):
                    self.found.route(parent, route, action, line)
                    name_route(self.found, text(file, call.argument(3, "name")))

    def _namespace(self, view: Snippet) -> tuple[str, ...]:
        """The names of the application and of this instance of it. `reverse` takes either."""
        file = self.file
        made, names = file.made(view), []
        if made and file.is_a(made.callee, "django.include"):
            names += texts(file, made.argument(1, "namespace"))
            view = made.argument(0, "arg") or view
        display, written = file.display(view), file.string(view)
        if display and display.type == "tuple":
            names += [text(file, it) for it in file.items(view)[1:3] if not file.made(it)]
        module = file.names.module(file.path, written) if written else file.value(view)
        if isinstance(module, Module):
            variable = file.names.in_module(module, "app_name")
            names += texts(file, file.assigned(variable)) if isinstance(variable, Variable) else []
        return tuple(dict.fromkeys(names))

    def _is_include(self, view: Snippet) -> bool:
        match self.file.value(view):
            case Made(callee):
                return self.file.is_a(callee, "django.include")
            case Member(_, name) | Function(_, name) | External(name):
                return name.rpartition(".")[2] == "urls"  # as in `admin.site.urls`
            case Snippet(term=facts.Display()):
                return True
        return False

    def _include(self, snippet: Snippet | None, parent: Router, line: int) -> None:
        file = self.file
        with file.limits as within_limits:
            value = file.value(snippet) if within_limits else None
            if isinstance(value, Made) and file.is_a(value.callee, "django.include"):
                return self._include(value.argument(0, "arg"), parent, line)
            if isinstance(value, Snippet) and isinstance(value.term, facts.Display):
                items = file.items(value)
                if value.term.type == "tuple" and len(items) > 1 and not file.made(items[1]):
                    return self._include(items[0], parent, line)  # patterns and a namespace
            if (name := text(file, snippet)) != UNKNOWN:
                value = None if UNKNOWN in name else file.names.module(file.path, name)
                if value is None:
                    return self.found.mount(unidentified(self.family), Mount(parent))
            if router := self.of_module(value):
                self.found.mount(router, Mount(parent))
            elif isinstance(value, Module | External):
                self._outside(value, parent, line)
            else:
                self.walk(snippet, parent, line)

    def _outside(self, value: Value, parent: Router, line: int) -> None:
        """Patterns that are not in the project stand as one endpoint with an unknown rest."""
        self.found.route(parent, UNKNOWN, Action(ANY, self.file.names.id_of(value), "django"), line)

    def add_other(self, value: Value, parent: Router, line: int) -> bool:
        file = self.file
        if isinstance(value, Member) and value.name == "urls":
            if ninja.mount_api(file, self.found, value.owner, parent):
                return True
            if rest_framework.mount_router(file, self.found, value.owner, parent, line):
                return True
            if cls := file.class_of(value.owner):  # such as an admin site of the project's own
                self._outside(cls, parent, line)
            return cls is not None
        if not isinstance(value, Made):
            return False
        if file.is_a(value.callee, "django.i18n_patterns"):
            has_prefix = file.constant(value.keyword("prefix_default_language")) is not False
            below = self.below(parent, f"{UNKNOWN}/" if has_prefix else "")
            for argument in value.arguments:
                self.walk(argument, below, line)
        elif file.is_a(value.callee, "rest_framework.format_suffix_patterns"):
            self.walk(value.argument(0, "urlpatterns"), parent, line)
        elif value.method == "get_urls" and not isinstance(value.callee, Function):
            return rest_framework.mount_router(
                file, self.found, file.value(value.receiver), parent, line
            )
        else:  # files that are served in development only
            return file.is_a(value.callee, "django.static", "django.staticfiles_urlpatterns")
        return True
