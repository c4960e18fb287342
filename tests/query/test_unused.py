from tests.forked import recon

FILES = {
    "app/__init__.py": "from .public import Client\nfrom . import work\n",
    "app/public.py": "class Client:\n    def send(self): ...\n    def _stale(self): ...\n",
    "app/main.py": """
        from fastapi import FastAPI
        from . import work
        app = FastAPI()
        @app.get("/asked")
        def asked(thing):
            work.Job().run()
            thing.duck()
            getattr(thing, "on_" + thing.kind)
        @app.get("/idle")
        def idle(): ...
        """,
    "app/work.py": """
        import threading
        from registry import register
        class Job:
            def __init__(self): ...
            def __len__(self): ...
            def run(self): ...
            def duck(self): ...
            def on_start(self): ...
            def in_template(self): ...
            def forgotten(self):
                only_the_dead_call()
        class Worker(threading.Thread):
            def join(self): ...
        class Lost:
            def duck(self): ...
        @register
        def registered(): ...
        def only_the_dead_call():
            only_the_dead_call()
        # in_comment() was here
        def in_comment(): ...
        def for_tests(): ...
        """,
    "app/orphan.py": "def alone(): ...\n",
    "app/templates/job.html": "{{ job.in_template }}",
    "app/tasks.py": "def tidy(): ...\n",
    "app/other.py": "from . import tasks, main\n",
    "bin/run.py": "def main(): ...\ndef stale(): ...\nif __name__ == '__main__':\n    main()\n",
    "migrations/first.py": "def upgrade(): ...\n",
    "tests/test_work.py": "from app import work\ndef test_it():\n    work.for_tests()\n",
    "ui/main.ts": "import { ask } from './lib/api';\nask();\n",
    "ui/lib/api.ts": "export const ask = () => fetch('/asked');\nexport function old() {}\n",
}


def test_what_nothing_reaches_is_listed_and_what_something_may_is_apart(sandbox):
    answer = sandbox.write(FILES).project.unused()
    assert [it.id for it in answer.results] == [
        "app/orphan.py",
        "app/public.py::Client._stale",
        "app/tasks.py::tidy",
        "app/work.py::Job.forgotten",
        "app/work.py::Lost",
        "app/work.py::only_the_dead_call",
        "app/work.py::in_comment",
        "bin/run.py::stale",
        "ui/lib/api.ts::old",
    ]
    assert [it.name for it in answer.only_tests] == ["for_tests"]
    assert [it.name for it in answer.endpoints] == ["GET /idle"]
    doubtful = {"duck", "on_start", "in_template", "Worker", "registered"}
    assert doubtful <= {it.name for it in answer.possible}


def test_the_text_says_what_it_leaves_out(sandbox):
    text = recon(sandbox.write(FILES), "unused", "--limit", "1").out
    assert text.startswith("unused (9):\n  app/orphan.py:1  (module)\n  ... 8 more")
    assert "--possible lists them" in text


def test_a_class_that_is_only_handed_to_a_library_keeps_its_methods(sandbox):
    urls = """
        from django.urls import register_converter
        class Quote:
            def to_python(self): ...
            def _stale(self): ...
        register_converter(Quote, "quoted")
        """
    answer = sandbox.write({"urls.py": urls, "main.py": "import urls\n"}).project.unused()
    assert [it.name for it in answer.results] == ["_stale"]


def test_requests_from_tests_alone_say_nothing_about_endpoints(sandbox):
    sandbox.write({"app/main.py": FILES["app/main.py"], "a.test.ts": "fetch('/asked');\n"})
    assert sandbox.project.dependents("GET /asked").total == 1
    assert sandbox.project.unused().endpoints == ()


def test_a_migration_and_an_applications_package_can_hold_unused_functions(sandbox):
    steps = {f"app/migrations/m{n}.py": "def upgrade(): ...\n" for n in range(5)}
    steps["app/migrations/m0.py"] = "def upgrade(): step()\ndef step(): ...\ndef left(): ...\n"
    files = {"app/main.py": FILES["app/main.py"], "app/common/__init__.py": "def spare(): ...\n"}
    answer = sandbox.write(steps | files).project.unused()
    assert [it.name for it in answer.results] == ["spare", "left"]


def test_a_front_end_offers_only_what_it_names_and_a_library_all(sandbox):
    files = {"ui/site/nuxt.config.ts": "export default {};", "ui/site/pages/a.vue": "<template />"}
    for package in ("site", "kit"):
        files[f"ui/{package}/lib/index.ts"] = "export * from './parts';\n"
        files[f"ui/{package}/lib/parts.ts"] = "export function spare() {}\n"
    answer = sandbox.write(files).project.unused()
    assert [it.id for it in answer.results] == ["ui/site/lib/parts.ts::spare"]
