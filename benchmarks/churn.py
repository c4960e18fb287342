"""Replay a repository's commits with `line_numbers = false`, and see how much its slices change.

    python -m benchmarks.churn PATH_OF_A_CLONE

It takes the newest commits on the first-parent line that change a source. Then it takes pairs of
them that lie close together, as branches from the parent of the earlier one, and merges their
slices with git. The clone is only read.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from recon_tasks import Project
from recon_tasks.toolchain import toolchain

_APART = 10  # at most, in commits, for the two of a pair
_NO_CODE = (".md", ".markdown", ".html", ".json", ".toml", ".yaml", ".yml", ".cfg", ".ini")
_AUTHOR = {f"GIT_{who}_{it}": "x" for who in ("AUTHOR", "COMMITTER") for it in ("NAME", "EMAIL")}


class Replay:
    """A work tree with one open project, and a scratch repository that also holds its slices."""

    def __init__(self, clone: str, folder: Path) -> None:
        self.folder, self.root = folder, folder / "project"
        subprocess.run(["git", "clone", "-q", "--bare", "-s", clone, folder / "git"], check=True)
        self.root.mkdir()
        (self.root / "recon.toml").write_text("line_numbers = false\n")
        self.project = Project(self.root)

    def run(self, *arguments: str, tree: str = "project") -> subprocess.CompletedProcess[str]:
        index = self.folder / f"{tree.replace('/', '-')}.index"
        env = {**os.environ, **_AUTHOR, "GIT_INDEX_FILE": str(index)}
        command = ["git", f"--git-dir={self.folder}/git", "--work-tree=.", *arguments]
        cwd = self.folder / tree
        return subprocess.run(command, cwd=cwd, env=env, capture_output=True, errors="replace")

    def git(self, *arguments: str, tree: str = "project") -> str:
        done = self.run(*arguments, tree=tree)
        if done.returncode:
            sys.exit(f"git {' '.join(arguments)} failed: {done.stderr}")
        return done.stdout.strip()

    def changed_lines(self, old: str, new: str) -> Counter[str]:
        """Added and removed, by path. A renamed file counts only its edits."""
        rows = (it.split("\t") for it in self.git("diff", "--numstat", "-M", old, new).splitlines())
        return Counter({path.rstrip("}"): int(a) + int(b) for a, b, path in rows if a != "-"})

    def merge(self, base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
        """The merge of three trees, and the paths that conflict."""
        parent = self.git("commit-tree", "-m", "base", f"{base}^{{tree}}")
        sides = (
            self.git("commit-tree", "-m", "side", "-p", parent, f"{it}^{{tree}}")
            for it in (ours, theirs)
        )
        done = self.run("merge-tree", "--write-tree", "--name-only", "--no-messages", *sides)
        if done.returncode > 1:
            sys.exit(f"git merge-tree failed; it needs git 2.38 or newer: {done.stderr}")
        tree, *conflicts = done.stdout.splitlines()
        return tree, conflicts

    def slices(self, source: str, found: str | None = None) -> str:
        """The tree of `.ste/state/` after a build of `source`, over the slices `found`."""
        self.git("read-tree", "--reset", "-u", source)
        if found:
            self.git("read-tree", "--reset", "-u", found, tree="project/.ste/state")
        self.project.build(jobs=1)
        return self._written("project/.ste/state")

    def first_slices(self) -> str:
        """The same for a first build of what the work tree holds."""
        copy = self.folder / "first"
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self.root, copy, True, shutil.ignore_patterns(".ste", ".doit.db*"))
        Project(copy).build(jobs=1)
        return self._written("first/.ste/state")

    def _written(self, tree: str) -> str:
        self.git("add", "-Af", tree=tree)
        return self.git("write-tree", tree=tree)


def code_lines(replay: Replay, commit: str) -> int:
    """Documents, templates and settings don't count, so that they can't flatter the slices."""
    lines = replay.changed_lines(f"{commit}^", commit)
    is_code = (it for it in lines if toolchain().claim(it.rpartition("/")[2]))
    return sum(lines[it] for it in is_code if not it.endswith(_NO_CODE))


def kind_of(path: str) -> str:
    steps = path.split("/")
    return path if len(steps) < 3 else "/".join(steps[:2]) + "/"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clone")
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--pairs", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", action="store_true", help="keep the scratch repository")
    args = parser.parse_args()

    replay = Replay(args.clone, Path(tempfile.mkdtemp(prefix="recon-churn-")))
    source: dict[str, int] = {}
    for commit in replay.git("rev-list", "--first-parent", "--min-parents=1", "HEAD").split():
        if lines := code_lines(replay, commit):
            source[commit] = lines
        if len(source) == args.commits:
            break
    commits = list(reversed(source))
    states, changed, louder = {}, Counter[str](), 0
    for commit in commits:
        states[commit] = replay.slices(f"{commit}^"), replay.slices(commit)
        moved = replay.changed_lines(*states[commit])
        louder += moved.total() > source[commit]
        for path, lines in moved.items():
            changed[kind_of(path)] += lines
        if args.keep:
            print("commit", commit, source[commit], moved.total(), *states[commit])
    print(f"{len(commits)} commits up to {commits[-1][:8]}: {sum(source.values()):,} lines of code")
    print(f"{changed.total():,} lines of slices; more than of code in {louder} commits")
    print(*(f"  {lines:>7,} {kind}" for kind, lines in changed.most_common()), sep="\n", flush=True)

    near = [(a, b) for at, a in enumerate(commits) for b in commits[at + 1 : at + 1 + _APART]]
    pairs = []
    for ours, later in random.Random(args.seed).sample(near, len(near)):
        theirs, unfit = replay.merge(f"{later}^", f"{ours}^", later)
        merged, conflicts = replay.merge(f"{ours}^", ours, theirs)
        if not (unfit or conflicts):
            pairs.append((commits.index(ours), ours, theirs, merged))
        if len(pairs) == args.pairs:
            break
    totals = Counter[str]()
    for _, ours, theirs, merged in sorted(pairs):
        found, conflicts = replay.merge(*states[ours], replay.slices(theirs))
        built = replay.slices(merged, found)
        is_right = built == found or built == replay.first_slices()
        totals.update(clean=not conflicts, untouched=built == found, wrong=not is_right)
        if conflicts:
            print("conflict in", *conflicts, *[found] * args.keep, flush=True)
    print(f"{len(pairs)} pairs merge cleanly in source, and {totals['clean']} in slices")
    mended = len(pairs) - totals["untouched"] - totals["wrong"]
    print(f"a build left {totals['untouched']} as merged, and made {mended} equal to a first build")
    replay.project.close()
    if args.keep:
        print("kept", replay.folder)
    else:
        shutil.rmtree(replay.folder)
    return 1 if totals["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
