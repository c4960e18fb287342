import json

import pytest

from tests.forked import recon

FILES = {
    "core/__init__.py": "",
    "core/money.py": "import util\n\ndef add(): ...\n",
    "core/report.py": "import json\nfrom web.views import page\n\ndef make():\n    page()\n",
    "core/typed.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import web.views\n",
    "util.py": "import requests.auth\nimport web.views\n",
    "web/__init__.py": "",
    "web/views.py": """
        from fastapi import Depends, FastAPI
        from core.report import make
        app = FastAPI()
        def admin(): ...
        @app.get("/admin/users", dependencies=[Depends(admin)])
        def page(): ...
        @app.get("/admin/keys")
        def keys(): ...
        @app.get("/administer")
        def other(): ...
        """,
    "ui/a.ts": "import '../core/b';\nexport {};\n",
    "core/b.ts": "import '../ui/a';\n",
}
PURE = 'from = ["core/"]\nforbid = ["web/"]\n'
DIRECT = ["core/report.py:2", "core/typed.py:3"]


def ruled(sandbox, rule):
    return sandbox.write(FILES | {"recon.toml": f'[[rules]]\nname = "a, b"\n{rule}\n'})


@pytest.mark.parametrize(
    ("rule", "places"),
    [
        (PURE, DIRECT),
        (PURE + "indirect = true", ["core/money.py:1", *DIRECT]),
        (PURE + 'indirect = true\nignore = ["util.py -> web/"]', DIRECT),
        (PURE + 'allow = ["type_only"]', ["core/report.py:2"]),
        (PURE + 'edges = ["calls"]', ["core/report.py:5"]),
        ('from = ["core/", "!report.py"]\nforbid = ["./web"]', ["core/typed.py:3"]),
        ('forbid_libraries = ["requests", "js"]', ["util.py:1"]),
        ('from = ["core/"]\nforbid_libraries = ["requests"]', []),
        ('from = ["core/"]\nforbid_libraries = ["requests"]\nindirect = true', ["core/money.py:1"]),
        ('layers = [["web/", "ui/"], "core/"]', ["core/b.ts:1", *DIRECT]),
        ('from = ["*.py"]\nno_cycles = true', ["core/report.py:2", "web/views.py:2"]),
        ('endpoints = ["/admin"]\nguard = "admin"', ["web/views.py:7"]),
        ('endpoints = ["/", "!/admin/keys"]\nguard = "admin"', ["web/views.py:9"]),
    ],
)
def test_each_breach_has_its_place(sandbox, rule, places):
    assert [
        f"{it.file}:{it.line}" for it in ruled(sandbox, rule).project.rules().breaches
    ] == places


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ('from = ["core/", "kore/"]\nforbid = ["web/"]', "`kore/`, which matches no source"),
        ('endpoints = ["/adm"]\nguard = "admin"', "`/adm`, which matches no endpoint"),
        ('from = ["core/"]\nforbid = ["core/"]', "can't fail"),
        ('from = ["core/"]', "demands nothing"),
        ('forbids = ["web/"]', "unknown field `forbids`"),
        ('forbid = "web/"', "Expected `array`"),
        (PURE + 'ignore = ["core/"]', "write it as"),
        (PURE + 'ignore = ["core/ -> gone/"]', "`gone/`, which matches no source"),
        (PURE + 'edges = ["import"]', "choose among imports"),
    ],
)
def test_a_rule_that_cannot_fail_or_be_read_is_an_error(sandbox, rule, message):
    assert message in recon(ruled(sandbox, rule), "rules", code=2).err
    assert sandbox.build().problems == ()


def test_known_breaches_pass_until_a_new_one_comes(sandbox):
    ruled(sandbox, PURE + "indirect = true").build()
    assert "util.py:2  imports web/views.py" in recon(sandbox, "rules", code=1).out
    recon(sandbox, "rules", "--accept")
    sandbox.write({"core/typed.py": "", "core/money.py": "\n\nimport util\n"})
    assert "a, b: core/typed.py -> web/views.py" in recon(sandbox, "rules").out
    report = sandbox.write({"core/new.py": "import web\n"}).project.rules()
    assert ([it.file for it in report.breaches], len(report.known)) == (["core/new.py"], 2)
    sandbox.write({"recon-breaches.jsonl": "<<<<<<< ours\n"})
    assert "--accept" in recon(sandbox, "rules", code=2).err


def test_an_edited_rule_needs_no_build(sandbox):
    ruled(sandbox, PURE).build()
    sandbox.replace("recon.toml", "web/", "ui/")
    assert sandbox.build().mode == "none"


def test_annotations_and_sarif_keep_names_as_text(sandbox):
    ruled(sandbox, 'from = ["odd*"]\nforbid = ["web/"]').write({"odd, 5%.py": "import web\n"})
    assert recon(sandbox, "rules", "--format", "github", code=1).out == (
        "::error file=odd%2C 5%25.py,line=1,title=a%2C b::web/__init__.py is forbidden\n"
    )
    (run,) = json.loads(recon(sandbox, "rules", "--format", "sarif", code=1).out)["runs"]
    (result,) = run["results"]
    assert result["ruleId"] == run["tool"]["driver"]["rules"][0]["id"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"] == {
        "uri": "odd%2C%205%25.py"
    }
