"""What a project's settings tell pytest to collect. Internal."""

import configparser
import tomllib
from typing import Any

_SECTIONS = {"pytest": "pytest", "setupcfg": "tool:pytest"}
_PATTERNS = "python_files", "python_classes", "python_functions"


def collection_settings(text: str, dialect: str) -> dict[str, list[str]] | None:
    """The patterns that a file sets, and `doctests`. None if pytest would not take the file."""
    try:
        options = _options(text, dialect)
    except (tomllib.TOMLDecodeError, configparser.Error, RecursionError):
        return None
    if not isinstance(options, dict):
        return None
    found = {name: _words(options[name]) for name in _PATTERNS if name in options}
    if "--doctest-modules" in _words(options.get("addopts")):
        found["doctests"] = []
    return found


def _options(text: str, dialect: str) -> Any:
    if dialect == "pyproject":
        tools = tomllib.loads(text).get("tool") if "pytest" in text else None
        table = tools.get("pytest") if isinstance(tools, dict) else None
        return table.get("ini_options", table) if isinstance(table, dict) else None
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    return dict(parser[name]) if parser.has_section(name := _SECTIONS[dialect]) else None


def _words(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [word.strip("\"'") for it in values if isinstance(it, str) for word in it.split()]
