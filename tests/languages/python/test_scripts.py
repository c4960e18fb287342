"""Console scripts and `__main__` blocks as entry points."""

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
