"""What an edit makes the two tasks redo, on the sample applications."""

import pytest

PAYMENTS = "shop/services/payments.py"


@pytest.fixture
def shop(sandbox):
    sandbox.copy_fixture("fastapi_shop").build()
    return sandbox


def rebuilt(sandbox, action):
    sandbox.build()
    steps = sandbox.project.explain().steps
    return sorted(step.path for step in steps if step.action == action)


def test_body_edits_that_change_no_call_rewrite_no_workflow_architecture_or_summary(shop):
    for path in shop.root.glob("shop/**/*.py"):
        text = path.read_text(encoding="utf-8")
        edited = text.replace("\n    return ", "\n    # why\n    unused = 1\n    return ")
        path.write_text(f"# Every line moves.\n{edited}\n\ndef new(): ...\n", encoding="utf-8")
    written = rebuilt(shop, "written")
    assert len(written) > 10
    assert all(path.startswith(("graph/module/", "api/end", "data/entity/")) for path in written)
    assert rebuilt(shop, "derived") == []
    assert sum(path.startswith("behavior/") for path in shop.state()) > 5
    shop.assert_equals_first_build()


def test_a_new_call_retraces_only_the_workflows_that_pass_through_it(shop):
    workflows = shop.project.workflows().results
    passing = [it.id for it in workflows if f"{PAYMENTS}::charge" in (s.id for s in it.steps)]
    assert 0 < len(passing) < len(workflows)
    shop.replace(PAYMENTS, "def charge(", "def audit(): ...\n\n\ndef charge(")
    shop.replace(PAYMENTS, "\n    return ", "\n    audit()\n    return ")
    assert rebuilt(shop, "derived") == passing
    shop.assert_equals_first_build()


def test_an_import_in_a_test_does_not_redo_the_architecture_but_one_in_the_product_does(shop):
    shop.write({"tests/test_orders.py": "import shop.monitoring"})
    assert rebuilt(shop, "derived") == []
    shop.replace(PAYMENTS, "import os", "import os\nimport shop.monitoring")
    assert rebuilt(shop, "derived") == ["architecture"]


def test_a_file_that_goes_and_returns_between_builds_keeps_its_workflows(shop):
    before, source = shop.state(), (shop.root / "shop/cli.py").read_bytes()
    shop.delete("shop/cli.py")
    shop.project.export()
    shop.write({"shop/cli.py": source}).build()
    assert shop.state() == before


def branch(shop, name, edits):
    shop.git("checkout", "-q", "-b", name, "main")
    for path, text in edits.items():
        shop.write({path: (shop.root / path).read_bytes() + text.encode()})
    shop.build()
    shop.commit(name)


def test_branches_that_edit_unrelated_files_merge_to_a_first_build(shop):
    shop.commit()
    route = '\n\n@router.get("/new")\ndef new():\n    return 1\n'
    branch(shop, "one", {"shop/api/products.py": route})
    branch(shop, "two", {PAYMENTS: "\nimport shop.monitoring\n\n\ndef refund(): ...\n"})
    shop.git("merge", "-q", "--no-edit", "one")
    report = shop.build()
    assert (report.slices_written, report.slices_removed) == (0, 0)
    shop.assert_equals_first_build()


def test_a_build_mends_slices_that_conflict(shop):
    shop.write({"shop/x1.py": "", "shop/x2.py": ""}).build()
    shop.commit()
    for name in ("x1", "x2"):
        branch(shop, name, {f"shop/{name}.py": "import shop.errors\n"})
    shop.git("merge", "--no-edit", "x1", code=1)
    conflicts = shop.git("diff", "--name-only", "--diff-filter=U").splitlines()
    assert ".ste/state/graph/module/shop/errors.py.yaml" in conflicts
    assert all(path.startswith(".ste/state/") for path in conflicts)
    shop.build()
    shop.assert_equals_first_build()
