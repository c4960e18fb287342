"""Give `recon rules` and a peer the same rules about a project's folders, and compare.

    python -m benchmarks.rules PROJECT PACKAGE                     with import-linter
    python -m benchmarks.rules PROJECT FOLDER --depcruise PROGRAM  with dependency-cruiser

No folder directly below PACKAGE or FOLDER may import another, directly or through a chain, so most
rules are broken. dependency-cruiser also looks for cycles. It exits with 1 if the two differ.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from itertools import permutations
from pathlib import Path

from recon_tasks import Project

Findings = dict[str, set[tuple[str, str]]]
"""For `direct` and `cycles`, pairs of files; for `chains`, pairs of folders."""


def by_recon(root: Path, top: str, folders: list[str]) -> Findings:
    rules = [{"name": "cycles", "from": [f"/{top}/"], "no_cycles": True}]
    for a, b in permutations(folders, 2):
        rule = {"from": [f"/{top}/{a}/"], "forbid": [f"/{top}/{b}/"]}
        rules += {"name": f"direct {a} {b}", **rule}, {"name": f"chains {a} {b}", **rule}
        rules[-1]["indirect"] = True
    tables = ("".join(f"{k} = {json.dumps(v)}\n" for k, v in it.items()) for it in rules)
    (root / "recon.toml").write_text("".join(f"[[rules]]\n{it}" for it in tables))
    project = Project(root)
    project.build(jobs=1)
    found: Findings = {"direct": set(), "chains": set(), "cycles": set()}
    for it in project.rules().breaches:
        kind, *pair = it.rule.split()
        found[kind].add((pair[0], pair[1]) if kind == "chains" else (it.file, it.target))
    return found


def by_import_linter(root: Path, top: str, folders: list[str]) -> Findings:
    text = f"[importlinter]\nroot_package = {top}\n"
    for a, b in permutations(folders, 2):
        for kind in ("direct", "chains"):
            text += (
                f"[importlinter:contract:{kind}-{a}-{b}]\nname = {kind} {a} {b}\ntype = forbidden\n"
                f"source_modules = {top}.{a}\nforbidden_modules = {top}.{b}\n"
                f"allow_indirect_imports = {kind == 'direct'}\n"
            )
    (root / "peer.ini").write_text(text)
    command = [Path(sys.executable).with_name("lint-imports"), "--config", "peer.ini", "--no-cache"]
    env = {"COLUMNS": "1000"}
    report = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True).stdout

    def file(module: str) -> str:
        path = module.replace(".", "/")
        return f"{path}/__init__.py" if (root / path).is_dir() else f"{path}.py"

    sections = re.findall(r"(?ms)^direct \w+ \w+\n-+\n(.*?)(?=^(?:direct|chains) |\Z)", report)
    imports = re.findall(r"([\w.]+) -> ([\w.]+)", "".join(sections))
    return {
        "direct": {(file(a), file(b)) for a, b in imports},
        "chains": set(re.findall(r"chains (\w+) (\w+) BROKEN", report)),
    }


def by_dependency_cruiser(root: Path, top: str, folders: list[str], program: str) -> Findings:
    rules = [{"name": "cycles", "from": {}, "to": {"circular": True}}]
    for a, b in permutations(folders, 2):
        start, end = {"path": f"^{top}/{a}/"}, {"path": f"^{top}/{b}/"}
        rules.append({"name": f"direct {a} {b}", "from": start, "to": end})
        rules.append({"name": f"chains {a} {b}", "from": start, "to": end | {"reachable": True}})
    options = {"tsPreCompilationDeps": True}  # recon counts imports of types too
    (root / "peer.json").write_text(json.dumps({"forbidden": rules, "options": options}))
    command = [program, "--config", "peer.json", "--output-type", "json", top]
    report = json.loads(subprocess.run(command, cwd=root, capture_output=True).stdout)
    found: Findings = {"direct": set(), "chains": set(), "cycles": set()}
    for module in report["modules"]:  # the summary has each cycle only once
        for it in module["dependencies"]:
            for rule in it.get("rules", ()):
                found[rule["name"].split()[0]].add((module["source"], it["resolved"]))
    names = (it["rule"]["name"].split() for it in report["summary"]["violations"])
    found["chains"] = {(it[1], it[2]) for it in names if it[0] == "chains"}
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("project", type=Path)
    parser.add_argument("top", help="a folder directly in the project")
    parser.add_argument("--depcruise", metavar="PROGRAM")
    parser.add_argument("--without", nargs="*", default=[], metavar="PATTERN", help="of names")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        left_out = shutil.ignore_patterns(*args.without)
        shutil.copytree(args.project / args.top, root / args.top, ignore=left_out)
        sign = "**/*.ts" if args.depcruise else "__init__.py"
        folders = sorted(it.name for it in (root / args.top).iterdir() if any(it.glob(sign)))
        ours = by_recon(root, args.top, folders)
        if args.depcruise:
            theirs = by_dependency_cruiser(root, args.top, folders, args.depcruise)
        else:
            theirs = by_import_linter(root, args.top, folders)
    print(f"{len(folders)} folders, {len(folders) * (len(folders) - 1)} pairs")
    for kind, found in theirs.items():
        print(f"{kind}: both find {len(found & ours[kind]):,}")
        for who, only in (("recon", ours[kind] - found), ("the peer", found - ours[kind])):
            print(*(f"  only {who}: {a} -> {b}\n" for a, b in sorted(only)), sep="", end="")
    return int(any(found != ours[kind] for kind, found in theirs.items()))


if __name__ == "__main__":
    sys.exit(main())
