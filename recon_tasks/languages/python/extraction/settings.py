"""The facts of settings files such as `pyproject.toml`: import roots and scripts. Internal."""

import configparser
import re
import tomllib
from typing import Any, NamedTuple

from msgspec.msgpack import encode

from recon_tasks.languages.python.extraction.collection import collection_settings
from recon_tasks.languages.python.facts import COLLECTION, DEPENDENCIES, ROOTS, Project, Script
from recon_tasks.model import Facts

_TARGET = re.compile(r"\s*([\w.]+)\s*:\s*([\w.]+)")
_PATH = re.compile(r"""'[^']*'|"[^"]*"|\S+""")
_REQUIREMENT = re.compile(r"\s*([\w.-]+)")


class _Stated(NamedTuple):
    roots: list[str]
    requirements: list[str]
    scripts: list[tuple[str, str]]  # name and target
    title: tuple[str, str]  # name and description


def read_settings(content: bytes, dialect: str) -> Facts:
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    facts = _read_project(text, dialect)
    if (collection := collection_settings(text, dialect)) is not None:
        facts.declarations[COLLECTION] = collection
    return facts


def _read_project(text: str, dialect: str) -> Facts:
    try:
        found = _pyproject(text) if dialect == "pyproject" else _ini(text, dialect)
    except (tomllib.TOMLDecodeError, configparser.Error, RecursionError) as error:
        # The parsers' own words differ between interpreters.
        at = re.search(r"line:? +(\d+)", str(error))
        line = int(at[1]) if at else text.rstrip().count("\n") + 1
        message = (
            f"not valid {'TOML' if dialect == 'pyproject' else 'INI'}; its settings are ignored"
        )
        return Facts(
            {} if dialect == "pytest" else {ROOTS: []}, encode(Project()), [(line, message)]
        )
    if found is None:
        return Facts({}, encode(Project()))
    roots, requirements, targets, title = found
    names = {_normal(match[1]) for each in requirements if (match := _REQUIREMENT.match(each))}
    scripts = [
        Script(name, target[1], target[2], _line_of(name, written, text))
        for name, written in targets
        if (target := _TARGET.match(written))
    ]
    return Facts(
        {ROOTS: list(dict.fromkeys(roots)), DEPENDENCIES: sorted(names)},
        encode(Project(*title, scripts)),
    )


def _normal(name: str) -> str:
    return re.sub(r"[-.]", "_", name.lower())


def _line_of(name: str, target: str, text: str) -> int:
    lines = text.split("\n")
    return next((at for at, line in enumerate(lines, 1) if name in line and target in line), 1)


def _at(data: Any, path: str) -> Any:
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _strings(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, str)]


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _pyproject(text: str) -> _Stated:
    data = tomllib.loads(text)
    roots = _strings(_table(_at(data, "tool.setuptools.package-dir")).get(""))
    for path in (
        "tool.setuptools.packages.find.where", "tool.pdm.build.package-dir",
        "tool.maturin.python-source", "tool.uv.build-backend.module-root",
        "tool.hatch.build.sources", "tool.hatch.build.targets.wheel.sources",
        "tool.pytest.ini_options.pythonpath", "tool.pytest.pythonpath",
    ):  # fmt: skip
        roots += _strings(_at(data, path))
    for package in _strings(_at(data, "tool.hatch.build.targets.wheel.packages")):
        roots.append(package.rstrip("/").rpartition("/")[0])
    packages = _at(data, "tool.poetry.packages")
    for package in packages if isinstance(packages, list) else ():
        roots += _strings(_at(package, "from"))
    requirements = _strings(_at(data, "project.dependencies"))
    requirements += _table(_at(data, "tool.poetry.dependencies"))
    for path in ("project.optional-dependencies", "dependency-groups"):
        for group in _table(_at(data, path)).values():
            requirements += _strings(group)
    targets = [
        (name, target)
        for path in ("project.scripts", "project.gui-scripts", "tool.poetry.scripts")
        for name, value in _table(_at(data, path)).items()
        for target in _strings(_at(value, "reference") or _at(value, "callable") or value)
    ]
    name, description = (
        "".join(_strings(_at(data, f"project.{key}") or _at(data, f"tool.poetry.{key}")))
        for key in ("name", "description")
    )
    return _Stated(roots, requirements, targets, (name, description))


def _ini(text: str, dialect: str) -> _Stated | None:
    """None if the file names no import root and marks no project."""
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    section = "pytest" if dialect == "pytest" else "tool:pytest"
    tested = [
        it.strip("'\"") for it in _PATH.findall(parser.get(section, "pythonpath", fallback=""))
    ]
    if dialect == "pytest" or not (parser.has_section("metadata") or parser.has_section("options")):
        return _Stated(tested, [], [], ("", "")) if tested else None

    def lines(section: str, key: str) -> list[str]:
        return [line.strip() for line in parser.get(section, key, fallback="").split("\n") if line]

    roots = [line[1:].strip() for line in lines("options", "package_dir") if line.startswith("=")]
    roots += lines("options.packages.find", "where") + tested
    targets = [
        (line.partition("=")[0].strip(), line.partition("=")[2].strip())
        for key in ("console_scripts", "gui_scripts")
        for line in lines("options.entry_points", key)
    ]
    name, description = (" ".join(lines("metadata", key)) for key in ("name", "description"))
    return _Stated(roots, lines("options", "install_requires"), targets, (name, description))
