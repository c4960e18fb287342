"""Describe what programs can rely on in the installed recon, as one fact on each line.

A later version may only add lines. To record a release, run this with that release's Python:

    python tests/release/surface.py > tests/release/surface.txt
"""

import asyncio
import inspect
import io
import json
import subprocess
import tempfile
from argparse import ArgumentParser
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from unittest import mock

import recon_tasks
from recon_tasks import dodo, languages
from recon_tasks.cli import COMMANDS, main
from recon_tasks.mcp.server import server_of

BEFORE = {
    "README.md": "# Shop\n\nShop is a place to buy things.\n",
    "recon.toml": '[[rules]]\nname = "pure"\nfrom = ["shop/models.py"]\nforbid = ["shop/api.py"]\n',
    "shop/__init__.py": "",
    "shop/models.py": """
from sqlalchemy import ForeignKey
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship
class Base(DeclarativeBase): ...
class User(Base):
    __tablename__ = "users"
    id: Mapped[int] = mapped_column(primary_key=True)
    def save(self): ...
class Order(Base):
    __tablename__ = "orders"
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    user: Mapped[User] = relationship()
def gone(): ...
""",
    "shop/api.py": """
import os
from fastapi import FastAPI
from shop.models import Order, User, gone
app = FastAPI()
@app.get("/orders/{id}")
def read(id: int):
    return load(id)
def load(id, row=None):
    os.environ["KEY"], gone(), User().save()
    getattr(row, id).save()
    raise KeyError(Order())
""",
    "tests/test_api.py": "from shop.api import load\ndef test_load(): load(1)\n",
    **{
        f"shop/{name}.py": "from shop.models import User\nclass Special(User): ...\n"
        for name in ("admin", "guest", "staff")
    },
}
AFTER = {
    "shop/models.py": BEFORE["shop/models.py"].replace("def gone(): ...", "import shop.api")
    .replace('"orders"', '"sales"'),
    "shop/api.py": BEFORE["shop/api.py"].replace("id: int", "id: int, full: bool"),
    "shop/broken.py": "def (:\n",
    "shop/large.min.js": "a()\n",
}  # fmt: skip
QUESTIONS = """
status | build | explain | check | manifest | search order | show User | show shop/api.py
context order | callers User.save --possible | callees load --possible | deps shop/api.py
dependents User | path read load | impact User --since HEAD | endpoints | entities | workflows
overview | diff | rules | unused --possible | export | view | show Special | show lod
init | clean
"""


def python_facts():
    yield from (f"dodo.{name}" for name in vars(dodo) if name.startswith("task_"))
    for module in (recon_tasks, languages):
        for name in module.__all__:
            yield from _described(f"{module.__name__}.{name}", getattr(module, name))


def _described(name, value):
    yield name
    if inspect.isfunction(value):
        yield from _signature(name, value)
    elif inspect.isclass(value):
        if issubclass(value, Exception):
            yield f"{name} exits with {value.exit_code}"
            yield from (f"{name} is a {base.__name__}" for base in value.__mro__[1:-2])
        if hasattr(value, "_fields"):
            yield from (f"{name}[{n}] is {field}" for n, field in enumerate(value._fields))
            if name.startswith(languages.__name__):  # plug-ins make these
                yield from _signature(name, value)
        if value is recon_tasks.Project:
            yield from _signature(name, value)
        if inspect.isabstract(value):
            yield f"{name} requires {sorted(value.__abstractmethods__)}"
        for member, it in inspect.getmembers(value):
            if member[0] != "_" and (inspect.isfunction(it) or isinstance(it, property)):
                yield from _described(f"{name}.{member}", it)


def _signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    yield f"{name} requires {[it.name for it in parameters if it.default is it.empty]}"
    for position, it in enumerate(parameters):
        place = "by keyword" if it.kind is it.KEYWORD_ONLY else f"at {position}"
        yield f"{name} takes {it.replace(annotation=it.empty)} {place}"


def flag_facts():
    for command in COMMANDS:
        with mock.patch.object(ArgumentParser, "parse_intermixed_args", autospec=True) as parse:
            parse.side_effect = SystemExit
            with suppress(SystemExit):
                main([command])
        actions = parse.call_args.args[0]._actions
        needed = [it.dest for it in actions if it.required and it.nargs != "*"]
        yield f"recon {command} requires {len(needed)} arguments"
        positional = [it for it in actions if not it.option_strings]
        for it in actions:
            for flag in it.option_strings or [f"argument {positional.index(it)}"]:
                action = type(it).__name__.strip("_")
                yield f"recon {command} {flag}: {action}, nargs {it.nargs}, default {it.default!r}"
                yield from (f"recon {command} {flag} may be {each}" for each in it.choices or ())


def json_facts():
    with tempfile.TemporaryDirectory() as root, chdir(root):
        _write(BEFORE)
        for command in ("init -q", "add .", "commit -qm start"):
            git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
            subprocess.run([*git, *command.split()], check=True)
        recon_tasks.Project().build()
        _write(AFTER)
        facts = []
        for question in QUESTIONS.strip().replace("\n", " | ").split(" | "):
            with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
                facts.append(f"recon {question} exits with {main([*question.split(), '--json'])}")
            facts += _keys(f"recon {question} gives ", json.loads(printed.getvalue()))
    return facts


def _write(files):
    for path, text in files.items():
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text(text, encoding="utf-8")


def _keys(path, value):
    """Each key with its type, unless it is null."""
    yield path if value is None else f"{path}: {type(value).__name__}"
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _keys(f"{path}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from _keys(f"{path}[]", item)


def mcp_facts():
    for tool in asyncio.run(server_of(recon_tasks.Project()).list_tools()):
        yield f"tool {tool.name} requires {tool.input_schema.get('required', [])}"
        for name, schema in tool.input_schema["properties"].items():
            yield from _schema(f"tool {tool.name} {name}", schema)


def _schema(name, schema):
    for key, value in schema.items():
        if key == "items":
            yield from _schema(f"{name}[]", value)
        elif key == "enum":
            yield from (f"{name} may be {choice}" for choice in value)
        elif key not in ("title", "description"):
            yield f"{name} has {key} {value!r}"


def facts():
    return {*python_facts(), *flag_facts(), *json_facts(), *mcp_facts()}


if __name__ == "__main__":
    print(*sorted(facts()), sep="\n")
