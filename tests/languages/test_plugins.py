"""Languages as plug-ins. Each is installed in a folder that only the test's own processes see."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from recon_tasks.toolchain import Claim, Toolchain
from tests.sandbox import REPOSITORY

PLUGIN = """
from recon_tasks.languages import Facts, Language, Links, Node

class Toy(Language):
    name, version, files = "toy", "1", {"*.toy": "toy"}

    def extract(self, content, dialect):
        if b"no extract" in content:
            raise KeyError("lost")
        return Facts({}, content.decode())

    def link(self, path, body, lookups):
        if "no link" in body:
            raise ValueError("torn")
        return Links([Node(path, "module", path, path, path, 1, 1)], pending=body)

    def compose(self, path, pending, lookups):
        return None if "no compose" in pending else Links()
"""


class Site:
    def __init__(self, folder):
        self.folder = folder
        paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
        self.env = {"PYTHONPATH": os.pathsep.join(paths), "PYTHONDONTWRITEBYTECODE": "1"}

    def install(self, module, code, *, target=":Toy", version="1.0"):
        for old in self.folder.glob(f"{module}-*.dist-info"):
            shutil.rmtree(old)
        record = self.folder / f"{module}-{version}.dist-info"
        record.mkdir(parents=True)
        (record / "entry_points.txt").write_text(f"[recon.languages]\ntoy = {module}{target}\n")
        (self.folder / f"{module}.py").write_text(code)

    def build(self, sandbox):
        return json.loads(sandbox.recon("build", "--json", env=self.env).stdout)


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "site")


def test_the_walk_through_installs_and_runs(sandbox, site):
    page = (REPOSITORY / "docs" / "plugins.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"`([\w./-]+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL))
    sandbox.write(files)
    install, *commands = map(
        shlex.split, re.search(r"```sh\n(.*?)\n```", page, re.S)[1].split("\n")
    )
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    command = [sys.executable, "-m", *install, *offline, "--target", site.folder]
    subprocess.run(command, cwd=sandbox.root, check=True, capture_output=True)

    *_, answer = [sandbox.recon(*command[1:], env=site.env).stdout for command in commands]
    assert re.search(r"order\.proto\S*\s+Order", answer)
    assert (sandbox.root / "shop/.ste/state/graph/module/order.proto.yaml").exists()

    for old, new, relinked in (("message", "// Moved.\nmessage", 1), ("Money", "Price", 2)):
        sandbox.replace("shop/money.proto", old, new)
        report = json.loads(sandbox.recon("build", "shop", "--json", env=site.env).stdout)
        assert (report["mode"], report["relinked"]) == ("incremental", relinked)


def test_a_plugin_that_fails_only_gives_problems(sandbox, site):
    site.install("toy", PLUGIN)
    site.install("exits", "raise SystemExit('bye')")
    site.install("stranger", "class Toy: ...")
    site.install("unnamed", "", target="")
    site.install("half", PLUGIN.replace('"toy", "1", {"*.toy": "toy"}', '"half", "1", None'))
    sandbox.write({f"{step}.toy": f"no {step}" for step in ("extract", "link", "compose", "fault")})
    sandbox.write({"app.py": "def main(): ..."})

    problems = [
        (problem["file"], problem["message"]) for problem in site.build(sandbox)["problems"]
    ]
    expected = [
        (".", "exits:Toy can't be loaded (SystemExit('bye')); mend or uninstall exits"),
        (".", "half:Toy can't be loaded (AttributeError"),
        (".", "stranger:Toy can't be loaded (TypeError"),
        (".", "unnamed can't be loaded (ValueError"),
        ("compose.toy", "the toy plug-in failed to link it"),
        ("extract.toy", "the toy plug-in failed to read it (KeyError: 'lost')"),
        ("link.toy", "the toy plug-in failed to link it (ValueError: torn)"),
    ]
    for (file, message), (expected_file, words) in zip(problems, expected, strict=True):
        assert file == expected_file and words in message
    assert {"graph/module/app.py.yaml", "graph/module/fault.toy.yaml"} <= sandbox.state().keys()


def test_adding_upgrading_or_removing_a_plugin_rebuilds(sandbox, site):
    sandbox.write({"a.toy": "", "README.md": "# Toys"}).build()
    for change in (
        lambda: site.install("toy", PLUGIN),
        lambda: site.install("toy", PLUGIN, version="1.1"),
        lambda: site.install("toy", PLUGIN + "# edited", version="1.1"),
    ):
        change()
        report = site.build(sandbox)
        assert (report["reason"], report["parsed"]) == ("extractor_changed", 2)
    assert site.build(sandbox)["mode"] == "none"
    assert "graph/module/a.toy.yaml" in sandbox.state()

    assert sandbox.build().reason == "extractor_changed"  # this process never had it
    sandbox.assert_equals_first_build()


def test_who_claims_a_file(site, monkeypatch):
    files = '{"*.mjs": "taken", "*.[ch]": "c", "Makefile*": "make", "*.gen.ts": "made"}'
    site.install("claimer", PLUGIN.replace('{"*.toy": "toy"}', files))
    monkeypatch.syspath_prepend(site.folder)
    claim = Toolchain().claim
    del sys.modules["claimer"]
    names = ("a.mjs", "a.h", "Makefile.am", "a.gen.ts")
    assert [claim(name) for name in names] == [
        Claim("toy", d) for d in ("taken", "c", "make", "made")
    ]
    assert claim("a.ts") == Claim("typescript", "ts")
    assert claim("ts") is claim("a.zig") is None


def test_a_plugin_wins_over_a_built_in_language(site, monkeypatch):
    suffixes = ("rs", "go", "java", "proto", "xml", "json")
    files = {f"*.{suffix}": "mine" for suffix in suffixes}
    site.install("rival", PLUGIN.replace('{"*.toy": "toy"}', repr(files)).replace("toy", "rust"))
    monkeypatch.syspath_prepend(site.folder)
    tools = Toolchain()
    del sys.modules["rival"]
    assert not tools.faults and tools.languages["rust"].has_calls
    for name in ("a.rs", "a.go", "a_test.go", "a.pb.go", "A.java", "a.proto", "pom.xml"):
        assert tools.claim(name) == Claim("rust", "mine")
    assert tools.claim("package.json").language == "typescript"
    assert tools.claim("a.rb").language == "ruby"


def test_a_python_project_loads_no_other_parser(sandbox):
    sandbox.write({"app.py": "def main(): ...", "package.json": '{"name": "tools"}'})
    log = sandbox.recon("build", "-j", "1", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "tree_sitter_python" in log
    assert not re.findall(
        r"tree_sitter_(?:type|java)script|typescript\.linking|markdown\.sections|outline\.read", log
    )
