import json

import pytest

from recon_tasks import TargetNotFound, UsageError
from recon_tasks.knowledge.workflows import MAX_DEPTH, MAX_STEPS
from recon_tasks.query.export import plain

TOOL = {
    "pyproject.toml": '[project]\nname = "tool"\n[project.scripts]\ntool = "cli:main"',
    "cli.py": '''
        import os, subprocess
        import httpx
        from jobs import Job, send

        def set_up(): ...
        set_up()

        def main(out):
            """Run one job."""
            send()
            job = Job(os.environ["JOB"])
            out.flush()
            httpx.get("/done")
            subprocess.run(["sync"])
            job.run()

        if __name__ == "__main__":
            main(None)
        ''',
    "jobs.py": """
        class Base:
            def __init__(self, name):
                check()

        class Job(Base):
            def run(self):
                send()

        def check():
            raise ValueError

        def send():
            check()
        """,
    "tests/test_cli.py": 'import cli\nif __name__ == "__main__":\n    cli.main(None)',
}


def outline(workflow):
    return [" " * depth + f"{id} {note}".strip() for depth, id, _, note in workflow.steps]


def test_calls_are_in_source_order_with_what_they_touch(sandbox):
    (workflow,) = sandbox.write(TOOL).project.workflows("tool").results
    assert outline(workflow) == [
        "cli.py::main",
        " jobs.py::send",
        "  jobs.py::check",
        " jobs.py::Job",
        "  jobs.py::check",
        " external:python:httpx.get",
        " jobs.py::Job.run",
        "  jobs.py::send repeat",
    ]
    assert (workflow.docstring, workflow.truncated) == ("Run one job.", False)
    assert (workflow.env_vars, workflow.raises) == (("JOB",), ("ValueError",))
    assert (workflow.libraries, workflow.stdlib) == (("httpx",), ("subprocess",))
    assert workflow.unresolved == ("flush",)


def test_a_main_block_is_traced_alone_and_not_in_test_code(sandbox):
    found = sandbox.write(TOOL).project.workflows(depth=1).results
    assert [(it.kind, it.file) for it in found] == [
        ("main", "cli.py"),
        ("script", "pyproject.toml"),
    ]
    assert outline(found[0]) == ["cli.py", " cli.py::main cut"]


def test_an_endpoint_runs_its_guards_and_touches_entities(sandbox):
    project = sandbox.copy_fixture("fastapi_shop").project
    (order,) = project.workflows("POST /api/v1/orders/").results
    roots = [(id.partition("::")[2], note) for depth, id, _, note in order.steps if depth == 0]
    assert roots == [("current_customer", "guard"), ("get_session", "guard"), ("place_order", "")]
    assert {"shop/models.py::Order", "shop/schemas.py::OrderIn"} <= set(order.entities)
    assert "shop/services/orders.py::OrderService" not in order.entities
    names = [workflow.name for workflow in project.workflows("/api/v1/products").results]
    assert names == ["GET /api/v1/products", "POST /api/v1/products"]


def test_limits_cut_detail_before_the_outline(sandbox):
    leaves = [f"leaf{n}" for n in range(2 * MAX_STEPS)]
    lines = [f"def {name}(): ..." for name in leaves]
    lines += [f"def wide(): {'; '.join(f'{name}()' for name in leaves)}"]
    lines += [f"def deep{n}(): deep{(n + 1) % 9}()" for n in range(9)]
    project = sandbox.write({"a.py": "\n".join([*lines, "def top(): wide(); leaf0()"])}).project
    (wide,), (deep,) = project.workflows("top").results, project.workflows("deep0").results
    assert (len(wide.steps), wide.truncated) == (MAX_STEPS, True)
    assert (outline(wide)[1], outline(wide)[-1]) == (" a.py::wide cut", " a.py::leaf0")
    assert deep.steps[-1] == (MAX_DEPTH, f"a.py::deep{MAX_DEPTH}", "function", "cut")
    assert len(project.workflows("top", limit=0).results[0].steps) == len(leaves) + 3
    (whole,) = project.workflows("deep0", depth=0).results
    assert (whole.steps[-1], whole.truncated) == ((9, "a.py::deep0", "function", "repeat"), False)


def test_a_target_may_be_a_file_or_what_an_entry_runs(sandbox):
    project = sandbox.write(TOOL).project
    assert [workflow.kind for workflow in project.workflows("cli.py").results] == ["main", "script"]
    assert [workflow.kind for workflow in project.workflows("cli.main").results] == ["script"]
    assert project.workflows("jobs.py").results == ()
    with pytest.raises(TargetNotFound):
        project.workflows("nowhere")
    with pytest.raises(UsageError, match="depth"):
        project.workflows(depth=-1)
    with pytest.raises(UsageError, match="no calls"):
        project.workflows("env:JOB")


def test_the_command_lists_shows_and_draws(sandbox):
    sandbox.write(TOOL)
    printed = json.loads(sandbox.recon("workflows", "--json").stdout)
    assert printed == plain(sandbox.project.workflows())
    assert "\n  jobs.py::send\n    jobs.py::check\n" in sandbox.recon("workflows", "tool").stdout
    diagram = sandbox.recon("workflows", "tool", "--mermaid").stdout
    assert "participant p2 as jobs.py\n" in diagram
    assert "  p1->>+p2: send\n  p2->>p2: check\n  deactivate p2\n" in diagram
    assert "name one" in sandbox.recon("workflows", "--mermaid", code=2).stderr
    assert sandbox.state() == {}
