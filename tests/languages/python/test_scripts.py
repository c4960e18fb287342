"""Console scripts and `__main__` blocks as entry points."""

import pytest

SETUP = "[metadata]\n[options.entry_points]\nconsole_scripts =\n old = shop.cli:old\n"


def test_entry_points(sandbox):
    sandbox.write(
        {
            "pyproject.toml": '[project.scripts]\nshop = "shop:main"\ngone = "shop:absent"\n',
            "setup.cfg": SETUP,
            "src/shop/__init__.py": "from .cli import main\n",
            "src/shop/cli.py": "def main(): step()\ndef old(): step()\ndef step(): ...\n",
            "tool.py": "from shop import main\nif __name__ == '__main__':\n    main()\n",
        }
    )
    assert {(it.kind, it.name, it.target) for it in sandbox.project.workflows().results} == {
        ("script", "shop", "src/shop/cli.py::main"),
        ("script", "old", "src/shop/cli.py::old"),
        ("main", "tool", "tool.py"),
    }


@pytest.mark.parametrize(
    "entry_points",
    [
        '"[pytest11]\\nother = shop:main\\n[console_scripts]\\nshop=shop:main"',
        '{"console_scripts": ["shop = shop:main [cli]"], "pytest11": ["other = shop:main"]}',
        'dict(console_scripts="shop = shop:main")',
    ],
)
def test_a_script_in_setup_py_runs_the_function_and_not_its_fallback(sandbox, entry_points):
    sandbox.write(
        {
            "setup.py": f"from setuptools import setup\nsetup(entry_points={entry_points})\n",
            "shop/__init__.py": (
                "try:\n    from .cli import main\nexcept ImportError:\n    def main(): ...\n"
            ),
            "shop/cli.py": "def main(): step()\ndef step(): ...\n",
        }
    )
    found = [(it.kind, it.name, it.target) for it in sandbox.project.workflows().results]
    assert found == [("script", "shop", "shop/cli.py::main")]
