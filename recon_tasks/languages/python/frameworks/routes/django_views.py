"""Which methods a Django view answers, and what guards it. Internal."""

from recon_tasks.languages.kit.routing.endpoints import ANY, Action
from recon_tasks.languages.kit.routing.mounts import Needs
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.languages.python.frameworks.routes import rest_framework
from recon_tasks.languages.python.frameworks.routes.views import (
    allowed_verbs,
    called,
    decorators_of,
    guards_among,
    handler_id,
    methods,
    own_method,
    unwrap,
)
from recon_tasks.languages.python.linking.values import Class

_FORM = ("get", "post", "put")
_INHERITED = {
    f"django.{name}": verbs
    for verbs, names in {
        ("get",): (
            "TemplateView ListView DetailView BaseListView BaseDetailView ArchiveIndexView"
            " YearArchiveView MonthArchiveView WeekArchiveView DayArchiveView TodayArchiveView"
            " DateDetailView PasswordResetDoneView PasswordResetCompleteView PasswordChangeDoneView"
            " JavaScriptCatalog JSONCatalog"
        ),
        _FORM: (
            "ProcessFormView FormView CreateView UpdateView BaseFormView BaseCreateView"
            " BaseUpdateView LoginView PasswordResetView PasswordResetConfirmView"
            " PasswordChangeView"
        ),
        ("get", "post", "delete"): "DeleteView BaseDeleteView",
        (*_FORM, "patch", "delete"): "RedirectView",
        ("post", "delete"): "DeletionMixin",
        ("post",): "LogoutView",
    }.items()
    for name in names.split()
}
"""The methods that Django's own views answer."""

_ONLY = {"django.require_GET": "GET", "django.require_safe": "GET", "django.require_POST": "POST"}
_MIXINS = (
    "django.LoginRequiredMixin",
    "django.PermissionRequiredMixin",
    "django.UserPassesTestMixin",
)
_NO_GUARDS = (*_ONLY, "django.require_http_methods", "django.csrf_exempt", "functools.partial")


def actions_of(file: File, snippet: Snippet | None) -> list[Action]:
    view, wrappers = unwrap(file, snippet)
    if isinstance(view, Made) and view.method == "as_view":
        cls = file.value(view.receiver)
        wrappers += decorators_of(file, own_method(file, cls, "dispatch"))
        wrappers += decorators_of(file, cls)
        if rest_framework.is_view(file, cls):
            return rest_framework.class_actions(file, cls, view, _guards(file, wrappers))
        return _class_actions(file, cls, view, wrappers)
    wrappers += decorators_of(file, view)
    if actions := rest_framework.function_actions(file, view, wrappers):
        return actions
    needs = Needs(_guards(file, wrappers))
    handler = handler_id(file, view)
    return [Action(verb, handler, "django", needs) for verb in _required(file, wrappers) or [ANY]]


def _required(file: File, wrappers: list[Snippet]) -> list[str]:
    for wrapper in wrappers:
        name, made = file.names.known_as(called(file, wrapper)), file.made(wrapper)
        if name in _ONLY:
            return [_ONLY[name]]
        if name == "django.require_http_methods" and made:
            made = made.callee if isinstance(made.callee, Made) else made
            return methods(file, made.argument(0, "request_method_list"), [ANY])
    return []


def _guards(file: File, wrappers: list[Snippet]) -> tuple[str, ...]:
    found: list[Snippet] = []
    for wrapper in wrappers:
        made = file.made(wrapper)
        if (
            made
            and file.is_a(made.callee, "django.method_decorator")
            and (inner := made.argument(0))
        ):
            found += file.items(inner) if file.display(inner) else [inner]
        else:
            found.append(wrapper)
    return guards_among(file, (it for it in found if not file.is_a(called(file, it), *_NO_GUARDS)))


def _class_actions(file: File, cls: Value, call: Made, wrappers: list[Snippet]) -> list[Action]:
    inherited = {verb for name in file.known_as(cls) for verb in _INHERITED.get(name, ())}
    if file.is_a(cls, "django.LogoutView"):
        inherited = {"post"}
    ancestors = file.names.ancestors(cls) if isinstance(cls, Class) else []
    mixins = [
        id
        for it in ancestors
        if file.names.known_as(it) in _MIXINS and (id := file.names.id_of(it))
    ]
    needs = Needs((*_guards(file, wrappers), *mixins))
    actions = []
    for verb in allowed_verbs(file, cls, call):
        method = own_method(file, cls, verb)
        if method or verb in inherited:
            own = needs + Needs(_guards(file, decorators_of(file, method)))
            actions.append(Action(verb.upper(), handler_id(file, method or cls), "django", own))
    handler = handler_id(file, own_method(file, cls, "dispatch") or cls)
    return actions or [Action(ANY, handler, "django", needs)]
