"""Reads `tsconfig.json`, `package.json`, `pnpm-workspace.yaml` and a proxy's rules. Internal.

Each setting that steers imports is a declaration of its own, so a new version or script relinks
nothing. A setting of the wrong type counts as absent.
"""

import json
import re
from typing import Any

from recon_tasks.languages import Facts
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript.facts import DEPENDENCY, SETTINGS, Package, packed

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
# A pair of surrogates or an escaped backslash, which stay, or else a lone surrogate.
_SURROGATE = re.compile(r"(?i)(\\ud[89ab]\w\w\\ud[c-f]\w\w|\\\\)|\\ud[89a-f]\w\w")
_DEPENDENCIES = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_LOCAL_VERSIONS = ("file:", "link:", "portal:")


def read_settings(content: bytes, dialect: str) -> Facts:
    text = content.decode("utf-8-sig", "replace")
    if dialect == "pnpm":
        return _read_pnpm(text)
    try:
        written = json.loads(_without_lone_surrogates(_strict(text)).strip(" \t") or "{}")
    except json.JSONDecodeError as error:
        if dialect == "base" or not _strict(text).strip():  # any tool may have a `base.json`
            return Facts({}, None)
        followed = "requests are matched" if dialect == "proxy" else "imports are resolved"
        message = f"is not valid JSON ({error.msg}), so {followed} without it"
        return Facts({}, None, [(error.lineno, message)])
    if dialect == "proxy":
        rules = _proxy(written)
        return Facts({f.OPTIONS: packed(rules)}, True) if rules else Facts({}, None)
    settings = _mapping(written)
    found = _package(settings) if dialect == "package" else _project(settings)
    name, about = ((_texts(settings.get(key)) or [""])[0] for key in ("name", "description"))
    programs = _programs(name, settings.get("bin"))
    has_body = dialect == "package" and (name or about or programs)
    body = Package(name, about, programs) if has_body else None
    return Facts({SETTINGS: True} | {k: v for k, v in found.items() if v is not None}, body)


def _strict(text: str) -> str:
    """JSON without comments and trailing commas, on the same lines."""
    text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    return _LAST_COMMA.sub(lambda found: found[1] or "", text)


def _without_lone_surrogates(text: str) -> str:
    """JSON can spell one, but UTF-8 can't."""
    return _SURROGATE.sub(lambda found: found[1] or "\ufffd", text)


def _project(settings: dict[str, Any]) -> dict[str, Any]:
    options = _mapping(settings.get("compilerOptions"))
    references = settings.get("references")
    paths = options.get("paths")
    return {
        **{key: _texts(settings.get(key)) for key in ("extends", "files", "include", "exclude")},
        **{key: _texts(options.get(key)) for key in ("baseUrl", "outDir", "rootDir", "rootDirs")},
        **{key: _texts(options.get(key)) for key in ("declarationDir", "customConditions")},
        **{key: _texts(options.get(key)) for key in ("moduleSuffixes", "moduleResolution")},
        "module": _texts(options.get("module")),
        "references": _texts([_mapping(entry).get("path") for entry in references])
        if isinstance(references, list)
        else None,
        "paths": [(pattern, _texts(targets) or []) for pattern, targets in paths.items()]
        if isinstance(paths, dict)
        else None,
    }


def _package(settings: dict[str, Any]) -> dict[str, Any]:
    workspaces = settings.get("workspaces")
    found: dict[str, Any] = {
        key: value
        for key in ("name", "source", "types", "typings", "main", "module")
        if isinstance(value := settings.get(key), str)
    }
    found["workspaces"] = _texts(_mapping(workspaces).get("packages", workspaces))
    for key in ("exports", "imports"):
        found[key] = _targets(settings.get(key))
    for section in _DEPENDENCIES:
        for name, version in _mapping(settings.get(section)).items():
            is_local = isinstance(version, str) and version.startswith(_LOCAL_VERSIONS)
            found[DEPENDENCY + name] = version.partition(":")[2] if is_local else ""
    return found


def _proxy(written: Any) -> list[f.Option]:
    """A dev server's rules: each under its path, or in a list with its paths as `context`."""
    listed = written if isinstance(written, list) else ()
    rules = [(path, it) for it in listed for path in _texts(_mapping(it).get("context")) or ()]
    return [
        f.Option(path, "target", f.Table((("target", target), *_replacements(rule))))
        for path, rule in rules or _mapping(written).items()
        if isinstance(target := _mapping(rule).get("target"), str) and path.startswith(("/", "^/"))
    ]


def _replacements(rule: dict[str, Any]) -> list[tuple[str, f.Formula]]:
    pairs = [it for it in _mapping(rule.get("pathRewrite")).items() if isinstance(it[1], str)]
    return [("pathRewrite", f.Table(tuple(pairs)))] if pairs else []


def _programs(package: str, bin: Any) -> list[tuple[str, str]]:
    """Each command's name and file. A lone file is named after its package."""
    named = {package.rpartition("/")[2]: bin} if isinstance(bin, str) else _mapping(bin)
    return sorted((name, file) for name, file in named.items() if name and isinstance(file, str))


def _targets(value: Any) -> Any:
    """An `exports` map with nothing in it but paths."""
    if isinstance(value, dict):
        return {key: _targets(target) for key, target in value.items()}
    if isinstance(value, list):
        return [_targets(target) for target in value]
    return value if isinstance(value, str) else None


def _read_pnpm(text: str) -> Facts:
    import yaml

    try:
        packages = _texts(_mapping(yaml.load(text, yaml.BaseLoader)).get("packages"))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        message = "is not valid YAML, so imports are resolved without it"
        return Facts({}, None, [(mark.line + 1 if mark else 1, message)])
    return Facts({"workspaces": packages} if packages else {}, None)


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _texts(value: Any) -> list[str] | None:
    if isinstance(value, list):
        return [item for item in value if isinstance(item, str)]
    return [value] if isinstance(value, str) else None
