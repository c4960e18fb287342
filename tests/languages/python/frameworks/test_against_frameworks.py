"""The sample applications, as recon reads them and as their frameworks do."""

import pytest

from tests.languages.python.frameworks.comparison import DJANGO, compare, reflect

SETTINGS = {"DJANGO_SETTINGS_MODULE": "library.settings"}
EVERY = {"endpoints", "handlers", "entities", "fields"}
APPLICATIONS = {
    "fastapi_shop": (
        "asgi",
        "from shop.main import app",
        EVERY | {"parameters", "guards", "tables", "relations"},
    ),
    "flask_blog": ("flask", "import blog; app = blog.create_app()", EVERY),
    "django_library": ("django", DJANGO, EVERY | {"tables", "relations"}),
}


@pytest.mark.parametrize("name", APPLICATIONS)
def test_endpoints_and_entities_equal_those_of_the_framework(sandbox, name):
    kind, code, expected_aspects = APPLICATIONS[name]
    assert not sandbox.copy_fixture(name).build().problems
    real = reflect(sandbox.root, kind, code, env=SETTINGS)
    aspects = compare(sandbox.export(), real)
    for aspect, (ours, theirs) in aspects.items():
        assert ours == theirs, aspect
    assert {aspect for aspect, (ours, _) in aspects.items() if ours} == expected_aspects


def test_the_generic_views_answer_the_methods_that_the_frameworks_give_them(sandbox):
    views = {
        "django.views.generic": (
            "TemplateView RedirectView ListView DetailView FormView CreateView UpdateView"
            " DeleteView ArchiveIndexView DateDetailView"
        ),
        "django.contrib.auth.views": (
            "LoginView LogoutView PasswordResetView PasswordResetDoneView PasswordChangeView"
        ),
        "rest_framework.generics": (
            "CreateAPIView ListAPIView RetrieveAPIView UpdateAPIView DestroyAPIView"
            " RetrieveUpdateAPIView RetrieveDestroyAPIView RetrieveUpdateDestroyAPIView"
        ),
    }
    lines = ["from django.urls import path", "urlpatterns = []"]
    for module, names in views.items():
        for name in names.split():
            lines += [f"from {module} import {name}"]
            lines += [f"urlpatterns += [path('{name}', {name}.as_view())]"]
    sandbox.copy_fixture("django_library").write({"library/urls.py": "\n".join(lines)}).build()
    real = reflect(sandbox.root, "django", DJANGO, env=SETTINGS)
    ours, theirs = compare(sandbox.export(), real)["endpoints"]
    assert ours == theirs
    assert len(ours) > 40
