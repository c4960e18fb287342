"""What `go.mod` and `go.work` say about where imports lead. Internal."""

import re

from recon_tasks.languages.go.facts import MODULE, REPLACE, REQUIRE, USE
from recon_tasks.model import Facts

_WORD = re.compile(r'//.*|"([^"]*)"|`([^`]*)`|(=>|[()]|(?:[^\s()/]|/(?!/))+)')


def read_settings(content: bytes) -> Facts:
    """Versions are left out, so that an upgrade relinks nothing."""
    module, required, used, block = None, [], [], ""
    replaced: dict[str, str] = {}
    problems = []
    for number, line in enumerate(content.decode("utf-8-sig", "replace").split("\n"), 1):
        words = [word for groups in _WORD.findall(line) if (word := "".join(groups))]
        match [block, *words] if block and words else words:
            case [verb, "("]:
                block = verb
            case [_, ")"] | [_, "(", ")"]:
                block = ""
            case ["module", path]:
                module = path
            case ["require", path, _]:
                required.append(path)
            case ["use", folder]:
                used.append(folder)
            case ["replace", old, "=>", new, *_] | ["replace", old, _, "=>", new, *_]:
                replaced[old] = new
            case ["module" | "require" | "use" | "replace" as verb, *_]:
                problems.append((number, f"can't read this `{verb}` line"))
    declarations = {MODULE: module, REPLACE: replaced, USE: used}
    return Facts(declarations | {REQUIRE + path: True for path in required}, None, problems[:5])
