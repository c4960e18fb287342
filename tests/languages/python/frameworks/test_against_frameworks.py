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


RESOURCES = {
    "apis.py": """
import flask_restful, flask_restx
from flask import Blueprint

class Versioned(flask_restx.Api): ...

plain = flask_restful.Api(prefix="/plain")
blueprint = Blueprint("v2", __name__, url_prefix="/v2")
versioned = Versioned(blueprint, prefix="/rest", url_prefix="/ignored")
dogs = versioned.namespace("dogs")
""",
    "resources.py": """
import flask_restful
from flask_restx import Namespace, Resource
from apis import dogs, plain, versioned

cats, birds = Namespace("cats", path="/felines/"), Namespace("birds")

class Todo(flask_restful.Resource):
    def get(self, id=None): ...
    def put(self, id=None): ...

plain.add_resource(Todo, "/todos", "/todos/<int:id>")

@cats.route("/", "/<name>")
class Cat(Resource):
    def get(self, name=None): ...

@dogs.route("")
class Dog(Resource):
    def post(self): ...

@versioned.route("/health")
class Health(Resource):
    def get(self): ...

class Bird(Resource):
    def delete(self): ...

birds.add_resource(Bird, "/one")
""",
    "site_.py": """
from flask import Flask
import apis, resources

app = Flask(__name__)
apis.plain.init_app(app)
apis.versioned.add_namespace(resources.cats)
apis.versioned.add_namespace(resources.birds, path="/aviary")
app.register_blueprint(apis.blueprint)
""",
}


def test_resources_are_where_flask_restful_and_flask_restx_put_them(sandbox):
    sandbox.write(RESOURCES).build()
    export = sandbox.export()
    aspects = compare(export, reflect(sandbox.root, "flask", "from site_ import app"))
    ours, theirs = aspects["endpoints"]
    documentation = {it for it in theirs if "swagger" in it[1] or it[1] in ("/v2/", "/v2/rest")}
    assert ours == theirs - documentation
    assert len(ours) == 9
    assert aspects["handlers"][0] == aspects["handlers"][1]
    assert not any("unmounted" in node["tags"] for node in export["nodes"])
