"""Compare recon's TypeScript edges with the compiler's own answers. It needs `node` and `npm`.

    python -m benchmarks.typescript [PACKAGE ...] [--list]

An import counts once for each pair of files. A call counts once for each line and target, and
agrees if the compiler gives that declaration for a call on that line. A call that the compiler
can't resolve counts against recon's edge.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from benchmarks import corpus
from recon_tasks import Project
from recon_tasks.query.export import plain

COMPILER = "5.9.3"
PACKAGES = {
    "rxjs": "7.8.2",
    "mobx": "6.15.0",
    "@tanstack/query-core": "5.90.2",
    "zod": "4.1.12",
    "@trpc/server": "11.6.0",
    "express": "4.21.2",
}
UNTYPED = ("express",)  # the compiler knows too little of these to hold recon to the goals
GOALS = {"imports agree": 99.5, "imports found": 99.5, "calls agree": 99, "calls found": 85}

_ORACLE = Path(__file__).with_name("typescript_oracle.cjs")
_SETTINGS = {
    "compilerOptions": {
        "strict": True,
        "target": "esnext",
        "module": "preserve",
        "jsx": "preserve",
        "allowJs": True,
        "noEmit": True,
        "types": [],
    }
}


def prepare(name, version, folder):
    """Copy a package's sources, with the one tsconfig.json that both tools read."""
    ignore = shutil.ignore_patterns("tsconfig*.json")
    package = corpus.npm_package(name, version)
    sources = "src" if (package / "src").exists() else "lib"
    shutil.copytree(package / sources, folder / sources, ignore=ignore)
    (folder / "tsconfig.json").write_text(json.dumps(_SETTINGS))


def ask_compiler(name, version, folder):
    key = xxh3_64_hexdigest(
        f"{name} {version} {COMPILER} {_SETTINGS}".encode() + _ORACLE.read_bytes()
    )
    saved = corpus.FOLDER / f"typescript-answers-{key}.json"
    if not saved.exists():
        command = ["node", _ORACLE, corpus.npm_package("typescript", COMPILER), folder]
        saved.write_bytes(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return json.loads(saved.read_bytes())


def compare(graph, answers):
    """For each measure: how many cases there are, and a kind and a description of each miss."""
    nodes = {node["id"]: node for node in graph["nodes"]}
    edges = [edge for edge in graph["edges"] if nodes[edge["target"]]["file"]]
    ours = {(edge["source"], edge["target"]) for edge in edges if edge["kind"] == "imports"}
    theirs = set(map(tuple, answers["imports"]))

    called = defaultdict(set)
    for edge in edges:
        if edge["kind"] == "calls":
            for line in edge["lines"]:
                called[nodes[edge["source"]]["file"], line].add(edge["target"])
    accepted = defaultdict(set)
    for call in answers["calls"]:
        accepted[tuple(call["site"])].update(map(tuple, call["targets"]))
    resolved = [call for call in answers["calls"] if call["targets"]]

    def place(id):
        return nodes[id]["file"], nodes[id]["line"]

    wrong = [
        ("other target" if accepted[site] else "no target", f"{site[0]}:{site[1]} {id}")
        for site, ids in sorted(called.items())
        for id in sorted(ids)
        if place(id) not in accepted[site]
    ]
    missed = [
        (call["kind"], "{}:{} {} -> {}:{}".format(*call["site"], call["name"], *call["targets"][0]))
        for call in resolved
        if not any(list(place(id)) in call["targets"] for id in called.get(tuple(call["site"]), ()))
    ]
    return {
        "imports agree": (len(ours), [("import", pair) for pair in sorted(ours - theirs)]),
        "imports found": (len(theirs), [("import", pair) for pair in sorted(theirs - ours)]),
        "calls agree": (sum(map(len, called.values())), wrong),
        "calls found": (len(resolved), missed),
    }


def measure(package, *, listing):
    """Print one package's figures, and give whether they meet the goals."""
    name, version = (package, PACKAGES[package]) if package in PACKAGES else package.rsplit("@", 1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        prepare(name, version, folder)
        answers = ask_compiler(name, version, folder)
        report = Project(folder).build()
        graph = plain(Project(folder, refresh=False).export())
    print(f"{name} {version}: {report.parsed - 1} files, {len(report.problems)} problems")
    for problem in report.problems:
        print("  {}:{}: {}".format(*problem))
    is_met = True
    for title, (total, misses) in compare(graph, answers).items():
        share = 100 * (total - len(misses)) / total
        is_met &= share >= GOALS[title]
        kinds = ", ".join(f"{n} {kind}" for kind, n in Counter(k for k, _ in misses).most_common())
        print(f"  {title:14}{total - len(misses):6} of {total:5} {share:7.2f}%  {kinds}".rstrip())
        for kind, description in misses if listing else ():
            print(f"      {kind}: {description}")
    return is_met or name in UNTYPED


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument(
        "packages", nargs="*", default=PACKAGES, help="NAME@VERSION, with src/ or lib/"
    )
    parser.add_argument("--list", action="store_true", help="print each miss")
    arguments = parser.parse_args()
    results = [measure(package, listing=arguments.list) for package in arguments.packages]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
