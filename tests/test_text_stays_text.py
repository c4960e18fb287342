"""Unusual letters in analysed code, as each output shows them."""


def test_joiners_stay_in_the_summary(sandbox):
    sentence = "Says \u0645\u06cc\u200c\u062e\u0648 to \U0001f469\u200d\U0001f4bb here."
    sandbox.write({"greet.py": f'"""{sentence}"""\ndef main(): ...\n'}).build()
    assert sentence in sandbox.state()["SUMMARY.md"].decode()


def test_markdown_in_a_name_is_code_in_context(sandbox):
    sandbox.write(
        {
            "[id]/__init__.py": "def __pay__():\n    return charge()\ndef charge(): ...\n",
            "fees.js": 'export class Fees { "<img src=x> *charge*"() {} }\n',
        }
    )
    lines = sandbox.project.context("charge").text.split("\n")
    assert "## `[id]/__init__.py:1-2` `__pay__` (function)" in lines
    assert "used by: `__pay__` `[id]/__init__.py:1`" in lines
    assert "## fees.js:1-1 `Fees.<img src=x> *charge*` (method)" in lines


def test_doit_lists_a_path_that_would_turn_the_line_around(sandbox):
    sandbox.write({"a\u202eb.py": "x = 1\n"}).project.init()
    listed = sandbox.doit("list", "--all").stdout
    assert "extract:a%E2%80%AEb.py" in listed
    assert "\u202e" not in listed
    sandbox.doit("extract:a%E2%80%AEb.py")


def test_a_lone_surrogate_in_package_json(sandbox):
    about = r"Half \ud800, whole \ud83d\ude00, spelled \\ud800."
    manifest = rf'{{"name": "a\udc00", "description": "{about}", "bin": {{"b\ud800": "i.js"}}}}'
    sandbox.write({"package.json": manifest, "i.js": "export const a = 1\n"})
    assert sandbox.build().problems == ()
    assert (
        "Half \ufffd, whole \U0001f600, spelled \\\\ud800."
        in sandbox.state()["SUMMARY.md"].decode()
    )
