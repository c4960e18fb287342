"""Settings, and where recon's files lie. Internal."""

import os
import re
from typing import Any, NamedTuple

from recon_tasks.errors import UsageError

HOME = ".ste"
RECORD = ".doit.db"
KNOWN_BREACHES = "recon-breaches.jsonl"


class Settings(NamedTuple):
    """The keys of `recon.toml`, or of `[tool.recon]` in `pyproject.toml`."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    import_roots: tuple[str, ...] = ()
    max_file_size: int = 5_000_000
    line_numbers: bool = True


class Layout(NamedTuple):
    """The analysed folder, and the one that recon writes to. Both are absolute."""

    root: str
    home: str

    @classmethod
    def of(cls, root: str) -> "Layout":
        return cls(root, os.path.join(root, HOME))

    @property
    def state(self) -> str:
        return os.path.join(self.home, "state")

    @property
    def cache(self) -> str:
        return os.path.join(self.home, "cache")

    @property
    def store(self) -> str:
        return self.cached("store.db")

    def cached(self, name: str) -> str:
        return os.path.join(self.home, "cache", name)


def find_root(root: str | os.PathLike[str] | None) -> str:
    """`root` made absolute, or else the nearest folder upward that has `.ste/` or `.git`."""
    if root is not None:
        if not os.path.isdir(root):
            fault = "is not a folder" if os.path.exists(root) else "does not exist"
            raise UsageError(f"the root {os.fspath(root)} {fault}; name the project's folder")
        return os.path.realpath(root)
    start = folder = os.path.realpath(os.curdir)
    while not (
        os.path.isdir(os.path.join(folder, HOME)) or os.path.exists(os.path.join(folder, ".git"))
    ):
        folder, name = os.path.split(folder)
        if not name:
            return start
    return folder


def load_settings(root: str) -> Settings:
    """All but the rules, which change no build."""
    table, place = settings_table(root)
    return _check({key: value for key, value in table.items() if key != "rules"}, place)


def settings_table(root: str) -> tuple[dict[str, Any], str]:
    """That of `recon.toml` if there is one, else `[tool.recon]`; and its place, for messages."""
    if (text := _read(root, "recon.toml")) is not None:
        table = _parse(text, "recon.toml")
        if list(table) == ["tool"]:  # pasted from a pyproject.toml
            table = _tool_table(table, "recon.toml", table)
        return table, "recon.toml"
    text = _read(root, "pyproject.toml")
    # A pyproject.toml without our table is only a source: a fault in it is that file's problem.
    if text is None or not _mentions_recon(text):
        return {}, "the settings"
    table = _tool_table(_parse(text, "pyproject.toml"), "pyproject.toml", {})
    return table, "[tool.recon] in pyproject.toml"


def _mentions_recon(text: str) -> bool:
    if "recon" not in text:
        return False
    lines = ("".join(line.split()).replace('"', "").replace("'", "") for line in text.splitlines())
    starts = ("[tool.recon", "[[tool.recon", "tool.recon", "recon.", "recon={", "tool=")
    return any(line.startswith(starts) for line in lines)


def _read(root: str, name: str) -> str | None:
    path = os.path.join(root, name)
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            content = file.read()
    except OSError as error:
        raise UsageError(f"can't read {name}: {error.strerror}; check its permissions") from None
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):  # as PowerShell's `>` writes it
        text = content.decode("utf-16", "replace")
    else:
        text = content.decode("utf-8-sig", "surrogateescape")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _parse(text: str, name: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{name} is not valid TOML: {error}; mend it and run again") from None


def _tool_table(document: dict[str, Any], name: str, default: dict[str, Any]) -> dict[str, Any]:
    tool = document.get("tool")
    table = tool.get("recon", default) if isinstance(tool, dict) else default
    if not isinstance(table, dict):
        raise UsageError(f"tool.recon in {name} must be a table; write [tool.recon]")
    return table


def _check(table: dict[str, Any], place: str) -> Settings:
    values: dict[str, Any] = {}
    for key, value in table.items():
        field = key.replace("-", "_")
        if field not in Settings._fields:
            known = ", ".join([*Settings._fields, "rules"])
            raise UsageError(f"unknown setting `{key}` in {place}; the settings are {known}")
        if field == "max_file_size":
            if type(value) is not int or value < 1:
                raise UsageError(f"`{key}` in {place} must be a number of bytes, like 5_000_000")
            values[field] = value
            continue
        if field == "line_numbers":
            if type(value) is not bool:
                raise UsageError(f"`{key}` in {place} must be true or false")
            values[field] = value
            continue
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise UsageError(f'`{key}` in {place} must be a list of strings, like ["src/"]')
        if any("\udc80" <= letter <= "\udcff" for item in value for letter in item):
            raise UsageError(f"`{key}` in {place} is not UTF-8; save the file as UTF-8")
        if field == "import_roots":
            value = [_folder(item, f"`{key}` in {place}") for item in value]
        else:
            value = map(as_pattern, value)
        values[field] = tuple(value)
    return Settings(**values)


def as_pattern(text: str) -> str:
    """To git, `./src` matches nothing, which nobody means."""
    return re.sub(r"^(!?)\./(?=.)", r"\1/", text)


def _folder(path: str, place: str) -> str:
    parts = [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
    if ".." in parts or os.path.isabs(path):
        raise UsageError(f'{place} holds {path}; give a folder inside the project, like "src"')
    return "/".join(parts)
