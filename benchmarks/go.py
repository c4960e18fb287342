"""Compare recon's Go call edges with those of `go/types`. It needs `go`.

    python -m benchmarks.go [MODULE_FOLDER] [--only PACKAGE ...] [--list]

Without a folder it reads Go's standard library, without `cmd`. Tests count. A call counts once for
each line and target. An edge agrees if `go/types` gives that declaration for a call on that line;
an edge to a library, if it gives that name outside the project. `go/types` checks one platform,
so an edge from or to a file of another platform is counted apart.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from benchmarks import corpus
from recon_tasks import Project
from recon_tasks.query.export import plain

GOALS = {"project edges agree": 99.5, "library edges agree": 99.5, "calls found": 95}

_ORACLE = Path(__file__).with_name("go_oracle.go")
_FIELDS = "-json=Dir,ImportPath,ForTest,GoFiles,ImportMap"


def go(*arguments, folder=None, given=None):
    environment = {**os.environ, "CGO_ENABLED": "0"}
    command = ["go", *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, input=given, env=environment, check=True, stdout=subprocess.PIPE
    ).stdout


def ask_compiler(root, pattern):
    """The calls of each file that this platform builds."""
    key = xxh3_64_hexdigest(bytes(root) + go("version") + _ORACLE.read_bytes())
    saved = corpus.FOLDER / f"go-answers-{key}.json"
    if not saved.exists():
        listed = go("list", "-e", "-test", "-deps", _FIELDS, pattern, folder=root)
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_bytes(go("run", _ORACLE, root, given=listed))
    return {it["File"]: it for it in map(json.loads, saved.read_bytes().splitlines())}


def copy(root, folder, only, skipped):
    """Gives the bytes of Go that it copied."""
    size = 0
    for path in (root / "go.mod", *root.rglob("*.go")):
        name = path.relative_to(root)
        is_wanted = not only or path.name == "go.mod" or name.parent.as_posix() in only
        is_skipped = name.parts[0] in skipped or {"testdata", "vendor"} & {*name.parts}
        if is_wanted and not is_skipped and path.is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
            size += path.stat().st_size
    return size


def compare(graph, answers):
    """The count of each outcome, and a line for each fault."""
    nodes = {node["id"]: node for node in graph["nodes"]}
    files = answers.keys() & nodes.keys()
    truth, wanted = set(), set()
    for file in files:
        for call in answers[file]["Calls"]:
            home = (call["File"], call["Declared"]) if call["File"] in files else None
            truth.add(site := (file, call["Line"], call["Name"], home))
            wanted.update([site] if home and call["Kind"] == "func" else [])
    counts, faults, ours = Counter(), [], set()
    for edge in graph["edges"]:
        if edge["kind"] != "calls" or edge["tags"]:
            continue
        file, target = nodes[edge["source"]]["file"], nodes[edge["target"]]
        home = (target["file"], target["line"]) if target.get("file") else None
        for line in edge["lines"]:
            if file not in files or (home and home[0] not in files):
                counts["other platforms"] += 1
                continue
            ours.add(site := (file, line, target["name"], home))
            counts["project edges" if home else "library edges"] += 1
            counts["project edges agree" if home else "library edges agree"] += site in truth
            faults += [] if site in truth else [f"wrong {file}:{line} {target['id']}"]
    counts.update({"calls": len(wanted), "calls found": len(wanted & ours), "files": len(files)})
    counts["files with type errors"] = sum(bool(answers[file]["Errors"]) for file in files)
    faults += [f"missed {file}:{line} {name} {home}" for file, line, name, home in wanted - ours]
    return counts, sorted(faults)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--only", nargs="+", default=(), help="folders of packages")
    parser.add_argument("--list", action="store_true", help="list each wrong or missed call")
    args = parser.parse_args()
    root = (args.folder or Path(go("env", "GOROOT").decode().strip(), "src")).resolve()
    answers = ask_compiler(root, "./..." if args.folder else "std")
    with tempfile.TemporaryDirectory() as folder:
        size = copy(root, Path(folder), args.only, () if args.folder else ("cmd",)) / 1e6
        project, before = Project(folder), resource.getrusage(resource.RUSAGE_SELF).ru_utime
        report = project.build(jobs=1)
        seconds = resource.getrusage(resource.RUSAGE_SELF).ru_utime - before
        counts, faults = compare(plain(project.export()), answers)
    if args.list:
        print(*faults, *(f"problem {it}" for it in report.problems), sep="\n")
    print(f"{size:.1f} MB, {seconds / size:.2f} CPU-seconds each, {len(report.problems)} problems")
    for name in ("files", "files with type errors", "other platforms"):
        print(f"{name}: {counts[name]}")
    is_met = True
    for name, goal in GOALS.items():
        whole = counts[name.rpartition(" ")[0]]
        share = 100 * counts[name] / whole if whole else 100
        is_met &= share >= goal
        print(f"{name}: {counts[name]} of {whole}, {share:.2f}% (goal {goal}%)")
    return 0 if is_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
