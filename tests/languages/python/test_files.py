import json

import pytest


def notebook(*cells, language="python", indent=1):
    stored = [
        {
            "cell_type": "markdown" if it.startswith("# ") else "code",
            "outputs": [{"text": ["def printed(): secret()\n"], "source": ["secret()"]}],
            "source": it.splitlines(keepends=True),
        }
        for it in cells
    ]
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": stored, "metadata": metadata, "nbformat": 4}, indent=indent)


CELLS = (
    "# Title\nsecret()",
    "%matplotlib inline\n!pip install x \\\n  y\nfrom tools import load, secret\nload?",
    "%%bash\nsecret()",
    "%%time\ndef clean(n):\n    files = !ls\n    if files:\n        %cd ..\n"
    "    return (n\n        % load())",
    "await clean(1)",
)
TOOLS = "def load(): ...\ndef secret(): ...\n"


def calls(sandbox):
    edges = sandbox.export()["edges"]
    return {(it["source"], it["target"]): it["lines"] for it in edges if it["kind"] == "calls"}


@pytest.mark.parametrize("indent", [1, None])
def test_code_cells_are_read_at_their_lines_in_the_file(sandbox, indent):
    text = notebook(*CELLS, indent=indent)
    sandbox.write({"tools.py": TOOLS, "a.ipynb": text})
    assert not sandbox.build().problems

    def line(words):
        return text.count("\n", 0, text.index(words)) + 1

    assert calls(sandbox) == {
        ("a.ipynb::clean", "tools.py::load"): [line("% load()")],
        ("a.ipynb", "a.ipynb::clean"): [line("await clean")],
    }


def test_an_edit_to_a_cell_equals_a_first_build(sandbox):
    sandbox.write({"tools.py": TOOLS, "a.ipynb": notebook(*CELLS)})
    sandbox.build()
    sandbox.write({"a.ipynb": notebook(CELLS[1], "secret()")})
    assert sandbox.build().parsed == 1
    assert list(calls(sandbox)) == [("a.ipynb", "tools.py::secret")]
    sandbox.assert_equals_first_build()


def test_show_gives_code_and_no_output(sandbox):
    sandbox.write({"a.ipynb": notebook('def greet():\n    print("hi")', "x = 1")})
    shown = sandbox.recon("show", "a.ipynb::greet").stdout
    assert '    print("hi")' in shown
    assert "printed" not in shown


def test_another_kernel_has_no_python(sandbox):
    sandbox.write({"a.ipynb": notebook("f <- function(x) { g(x) }", language="R")})
    assert not sandbox.build().problems
    assert [it["id"] for it in sandbox.export()["nodes"]] == ["a.ipynb"]


@pytest.mark.parametrize("text", ['{"cells": [', "[]", '{"cells": [1]}', '{"worksheets": []}'])
def test_a_damaged_notebook_is_a_problem(sandbox, text):
    sandbox.write({"a.ipynb": text})
    [(path, _, message)] = sandbox.build().problems
    assert path == "a.ipynb"
    assert "not a Jupyter notebook" in message


def test_a_script_is_found_in_a_commit_too(sandbox):
    sandbox.write(
        {"tools.py": TOOLS, "LICENSE": "free", "run": "#!/usr/bin/python3\ndef a(): ...\n"}
    )
    sandbox.commit()
    sandbox.replace("run", "def a", "def b")
    shown = sandbox.recon("diff", "HEAD").stdout
    assert "- function a" in shown
    assert "+ function b" in shown
