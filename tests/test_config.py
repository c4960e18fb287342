import pytest

from recon_tasks import Project, UsageError
from recon_tasks.cli import main
from recon_tasks.config import Settings, find_root, load_settings

TABLE = 'exclude = ["é/"]\nmax-file-size = 10\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("recon.toml", TABLE.encode()),
        ("recon.toml", TABLE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("recon.toml", TABLE.encode("utf-16")),
        ("recon.toml", f"[tool.recon]\n{TABLE}".encode()),
        ("pyproject.toml", f'[project]\nname = "a"\n[ tool."recon" ]\n{TABLE}'.encode()),
        ("pyproject.toml", '[tool]\nrecon = {exclude = ["é/"], max_file_size = 10}'.encode()),
    ],
)
def test_settings_are_read_however_they_are_saved(sandbox, name, content):
    sandbox.write({name: content})
    assert load_settings(str(sandbox.root)) == Settings(exclude=("é/",), max_file_size=10)


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("recon.toml", "exlude = []", "`exlude` in recon.toml"),
        ("recon.toml", 'exclude = "docs"', "`exclude` in recon.toml must be a list"),
        ("recon.toml", "include = [1]", "`include`"),
        ("recon.toml", 'max_file_size = "5MB"', "`max_file_size`"),
        ("recon.toml", "max_file_size = true", "`max_file_size`"),
        ("recon.toml", "max_file_size = 0", "`max_file_size`"),
        ("recon.toml", 'import_roots = ["../lib"]', "../lib"),
        ("recon.toml", "#\nexclude = [docs]", "line 2"),
        ("recon.toml", 'exclude = ["é"]'.encode("latin-1"), "not UTF-8"),
        ("pyproject.toml", "[tool.recon]\nfoo = 1", "`foo` in [tool.recon]"),
        ("pyproject.toml", "[[tool.recon]]", "must be a table"),
    ],
)
def test_a_bad_setting_is_exit_2_and_leaves_nothing(sandbox, capsys, name, content, named):
    sandbox.write({name: content})
    assert main(["build", str(sandbox.root)]) == 2
    assert named in capsys.readouterr().err
    assert [path.name for path in sandbox.root.iterdir()] == [name]


@pytest.mark.parametrize("setting", ['include = ["scr/"]', 'import_roots = ["scr"]'])
def test_a_setting_that_matches_nothing_is_a_problem(sandbox, setting):
    (problem,) = sandbox.write({"src/a.py": "", "recon.toml": setting}).build().problems
    assert setting.split()[0] in problem.message


def test_a_broken_pyproject_without_our_table_does_not_stop_a_build(sandbox):
    assert "a.py" in sandbox.write({"pyproject.toml": "[project", "a.py": ""}).build().added


def test_a_bad_root_is_named(sandbox):
    sandbox.write({"a.py": ""})
    for name, fault in (("missing", "does not exist"), ("a.py", "is not a folder")):
        with pytest.raises(UsageError, match=f"{name} {fault}"):
            Project(sandbox.root / name)


def test_the_root_is_the_nearest_folder_with_a_graph_or_a_repository(sandbox, monkeypatch):
    sandbox.write({".git/HEAD": "", "service/app/a.py": ""})
    monkeypatch.chdir(sandbox.root / "service/app")
    assert sandbox.root.samefile(find_root(None))
    (sandbox.root / "service/.ste").mkdir()
    assert (sandbox.root / "service").samefile(find_root(None))
