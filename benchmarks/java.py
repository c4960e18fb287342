"""Compares recon's call edges in a Java project with what javac resolves.

    python -m benchmarks.java PROJECT [--answers FILE] [--show N] [-- JAVAC OPTIONS]

For the JDK's `java.base`, add `-- --patch-module java.base=PROJECT`. `--answers` keeps javac's
answers for the next run. A call is a written invocation, `new`, `this(…)`, `super(…)` or method
reference, and counts once for each line and target. Lines on which javac fails are left out.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

_CONSTRUCTOR = "<init>"


def javac_calls(answers):
    """By file and line, each call's name, its method and its class; and the lines that failed."""
    calls, failed = defaultdict(set), set()
    for row in answers.read_text().splitlines():
        file, line, name, *target = row.split("\t")
        if target[0] == "?":
            failed.add((file, int(line)))
        method, owner = (
            (it[0], int(it[1]), it[2]) if it[1] else None for it in (target[:3], target[3:])
        )
        calls[file, int(line)].add((name, method, owner))
    return calls, failed


def recon_calls(root):
    """By file and line, each edge's target; the overloaded constructors; a build's CPU-seconds."""
    recon = [sys.executable, "-m", "recon_tasks"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*recon, "build", "--full", "-j1", root], check=True, stdout=sys.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    export = subprocess.run([*recon, "export", "--root", root], check=True, capture_output=True)
    graph = json.loads(export.stdout)
    nodes, calls = {it["id"]: it for it in graph["nodes"]}, defaultdict(list)
    for edge in graph["edges"]:
        target = nodes[edge["target"]]
        # javac lists no call for an anonymous class, an implied `super()` or a callback.
        is_written = "anonymous" not in target["tags"] and not edge["tags"]
        if edge["kind"] == "calls" and is_written:
            for line in edge["lines"]:
                calls[nodes[edge["source"]]["file"], line].append(target)
    constructors = (it for it in nodes.values() if "constructor" in it["tags"])
    overloaded = {_place(it) for it in constructors if it["id"].endswith(")")}
    return calls, overloaded, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _place(node):
    name = _CONSTRUCTOR if "constructor" in node["tags"] else node["name"]
    return node.get("file"), node.get("line"), name


def _agrees(target, call):
    name, method, owner = call
    constructs = name in ("new", "this", "super")
    if target["kind"] == "external":  # only that it is outside the project is checked
        return owner is None and (constructs or name == target["name"])
    return (
        constructs and owner == _place(target)
        if target["kind"] == "class"
        else method == _place(target)
    )


def compare(theirs, failed, ours, overloaded):
    results = defaultdict(list)
    for place in sorted((theirs.keys() | ours.keys()) - failed):
        calls, targets = theirs.get(place, ()), {it["id"]: it for it in ours.get(place, ())}
        for id, target in targets.items():
            side = "outside" if target["kind"] == "external" else "inside"
            results[side, any(_agrees(target, it) for it in calls)].append((place, id, calls))
        for call in calls:
            name, method, owner = call
            if method or (owner and name == "new"):
                fitting = (it for it in targets.values() if _agrees(it, call))
                is_exact = method in overloaded  # an edge to the class leads to an only constructor
                is_found = any(it["kind"] != "class" or not is_exact for it in fitting)
                results["found", is_found].append((place, name, method or owner))
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--answers", type=Path)
    parser.add_argument("--show", type=int, default=0, help="print this many of each mismatch")
    own = [*sys.argv[1:], "--"]
    args, options = parser.parse_args(own[: own.index("--")]), own[own.index("--") + 1 : -1]
    with tempfile.TemporaryDirectory() as folder:
        answers = args.answers or Path(folder, "answers.tsv")
        if not answers.exists():
            oracle = Path(__file__).with_name("JavaOracle.java")
            java = ["java", "-Xss16m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
            subprocess.run([*java, oracle, args.project, answers, *options], check=True)
        theirs, failed = javac_calls(answers)
    ours, overloaded, seconds = recon_calls(args.project)
    results = compare(theirs, failed, ours, overloaded)
    megabytes = sum(map(os.path.getsize, args.project.rglob("*.java"))) / 1e6
    print(f"{megabytes:.1f} MB, {seconds:.1f} CPU-seconds, {seconds / megabytes:.2f} for each MB")
    print(f"javac failed on {len(failed)} of {len(theirs)} lines with calls")
    for key, title in (
        ("inside", "edges inside the project that agree"),
        ("outside", "edges to libraries that agree"),
        ("found", "calls inside the project that are found"),
    ):
        right, wrong = results[key, True], results[key, False]
        total = len(right) + len(wrong)
        print(f"{title}: {len(right)} of {total} ({len(right) / max(total, 1):.3%})")
        for (file, line), *rest in sorted(
            random.Random(0).sample(wrong, min(args.show, len(wrong))), key=str
        ):
            text = (args.project / file).read_text(errors="replace").split("\n")[line - 1]
            print(f"  {file}:{line}: {text.strip()}\n     ", *rest)


if __name__ == "__main__":
    main()
