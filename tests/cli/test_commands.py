import pytest

from recon_tasks.cli import COMMANDS, main
from tests.forked import recon


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_examples(name, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["help", name])
    assert stopped.value.code == 0
    assert f"recon {name}" in capsys.readouterr().out.partition("examples:")[2]


def test_a_mistyped_command_is_bad_usage_with_a_suggestion(capsys):
    assert main(["serach", "words"]) == 2
    assert "did you mean `search`?" in capsys.readouterr().err


def test_a_question_says_once_that_its_refresh_met_a_problem(sandbox):
    sandbox.write({"app.py": "def main(): ...\n", "broken.py": "def (:\n"})
    assert "1 file could not be read in full" in recon(sandbox, "callers", "main").err
    sandbox.write({"other.py": "import app\n"})
    assert recon(sandbox, "callers", "main").err == ""
