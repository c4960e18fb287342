"""Maven's and Gradle's builds, and an application's settings. Internal.

They have declarations and no body. One that can't be read declares nothing: other tools own it.
"""

import re
from collections.abc import Iterator

from recon_tasks.languages.java import facts
from recon_tasks.model import Facts

_PROJECT = re.compile(
    r"""\bproject\(\s*(?:path\s*[:=]\s*)?["']:?([\w:.-]+)["']|\bprojects\.([\w.]+)"""
)
_COMMENT = re.compile(r"^\s*//.*", re.MULTILINE)
_PROPERTY = re.compile(r"^[ \t]*([^#!\s=:]+)[ \t]*[=: \t][ \t]*(.*)", re.MULTILINE)
_PROFILES = tuple(map(facts.setting_name, ("spring.profiles", "spring.config.activate.on-profile")))
_MAX_DEPTH = 20
# Only what can be part of an address is kept, so that no password is copied to the cache.
_ADDRESS = re.compile(r"path|url|uri|host|port|prefix|base|version|name$|address|endpoint|server")
_SECRET = re.compile(r"secret|passw|token|credential|user|key$")
_PLAIN_PATH = re.compile(r"(?:https?://[^/]*)?(?:/(?:[a-z][a-z_.-]*\d?|\*+|\$?\{[^/]*\})?)+")
_LOGIN_OR_QUERY = re.compile(r"(?<=//)[^/@]*@|(?<=\?)[^{}]+$")


def read_settings(content: bytes, dialect: str) -> Facts:
    if dialect == "maven":
        return Facts(_maven(content), None)
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    if dialect == "gradle":
        found = _PROJECT.findall(_COMMENT.sub("", text))
        folders = {path.replace(":", "/") or typed.replace(".", "/") for path, typed in found}
        return Facts({facts.DEPENDENCIES: sorted(folders)}, None)
    settings: dict[str, str] = {}
    for document in _yaml(text) if dialect == "yaml" else _properties(text):
        named = {facts.setting_name(name): value for name, value in document}
        if named.keys().isdisjoint(_PROFILES):
            kept = ((name, value) for name, value in named.items() if _is_address(name, value))
            settings |= {name: _LOGIN_OR_QUERY.sub("", value) for name, value in kept}
    return Facts(settings, None)


def _is_address(name: str, value: str) -> bool:
    last = name.rpartition(".")[2]
    if _SECRET.search(last) and not _ADDRESS.search(last):  # Base64 may start with a slash too
        return bool(_PLAIN_PATH.fullmatch(value))
    is_named = _ADDRESS.search(last) and not _SECRET.search(last) and not value.startswith("jdbc:")
    return bool(is_named) or value.startswith(("/", "http://", "https://"))


def _maven(content: bytes) -> dict[str, object]:
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError, LookupError):
        return {}
    needed = root.iterfind("{*}dependencies/{*}dependency/{*}artifactId")
    return {
        facts.ARTIFACT: root.findtext("{*}artifactId", "").strip(),
        facts.DEPENDENCIES: sorted({(it.text or "").strip() for it in needed}),
    }


def _properties(text: str) -> Iterator[list[tuple[str, str]]]:
    for document in re.split(r"(?m)^#---$", re.sub(r"\\\n[ \t]*", "", text)):
        yield [
            (name, value.strip().replace("\\", "")) for name, value in _PROPERTY.findall(document)
        ]


def _yaml(text: str) -> Iterator[list[tuple[str, str]]]:
    """Each document's scalars by their dotted names. Events are read, so no alias is expanded."""
    import yaml

    # Maven fills in `@name@` before Spring reads the file.
    text = re.sub(r"(?m)(:\s+)(@[\w.-]+@)\s*$", r'\1"\2"', text)
    found: list[tuple[str, str]] = []
    keys: list[str | None] = []  # of each open mapping: None until its next key is read
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if len(keys) > _MAX_DEPTH:
                return
            if isinstance(event, yaml.CollectionStartEvent):
                keys.append(None if isinstance(event, yaml.MappingStartEvent) else "[]")
            elif isinstance(event, yaml.DocumentEndEvent):
                yield found
                found = []
            elif isinstance(event, yaml.ScalarEvent) and keys and keys[-1] is None:
                keys[-1] = event.value
            elif keys:
                if isinstance(event, yaml.CollectionEndEvent):
                    keys.pop()
                elif isinstance(event, yaml.ScalarEvent) and "[]" not in keys:
                    found.append((".".join(map(str, keys)), event.value))
                if keys and keys[-1] != "[]":
                    keys[-1] = None
    except yaml.YAMLError:
        return
