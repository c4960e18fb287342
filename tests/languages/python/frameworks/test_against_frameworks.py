"""The sample applications, as recon reads them and as their frameworks do."""

import pytest

from tests.languages.python.frameworks.comparison import DJANGO, compare, reflect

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
    real = reflect(sandbox.root, kind, code, env={"DJANGO_SETTINGS_MODULE": "library.settings"})
    aspects = compare(sandbox.export(), real)
    for aspect, (ours, theirs) in aspects.items():
        assert ours == theirs, aspect
    assert {aspect for aspect, (ours, _) in aspects.items() if ours} == expected_aspects
