import pytest

from recon_tasks.cli import COMMANDS, main


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_examples(name, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["help", name])
    assert stopped.value.code == 0
    assert f"recon {name}" in capsys.readouterr().out.partition("examples:")[2]


def test_a_mistyped_command_is_bad_usage_with_a_suggestion(capsys):
    assert main(["serach", "words"]) == 2
    assert "did you mean `search`?" in capsys.readouterr().err
