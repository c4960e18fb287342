"""How often `context`, given a commit's subject, has a file that it changed in its first five.

python -m benchmarks.context httpx=CLONE rq=CLONE ... [--work FOLDER] [--misses]

All questions about a repository are asked of one tree, and come from the commits after it. Only
the public API is used, so the script measures any installed recon.
"""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recon_tasks import Project

# The tree that is asked, and the last commit that may give a question.
TUNING = {
    "httpx": ("20e66d204", "ae1b9f66"),  # encode/httpx
    "linkding": ("6cf5fb396", "65813a7"),  # sissbruecker/linkding
    "hono": ("5d4e6aa89", "28a9c128"),  # honojs/hono
}
KEPT_BACK = {
    "rq": ("a9fae76e8", "aa666a8a"),  # rq/rq
    "mealie": ("ab3c9e8bf", "b5643a939"),  # mealie-recipes/mealie
    "bookwyrm": ("8784a7989", "db40a61c9"),  # bookwyrm-social/bookwyrm
}
QUESTIONS, FIRST, MOST_FILES, LEAST_WORDS = 120, 5, 5, 3

_SOURCE = re.compile(r"\.(py|[jt]sx?)$")
_TEST = re.compile(r"(^|/)(tests?\w*|__tests__|e2e)/|\.(test|spec)\.|(^|/)(test_|conftest)")
_CHORE = re.compile(
    r"(?i)^(chore|docs?|ci|build|style|test|revert|merge|release|bump|version|v?\d)|\(deps|typo"
)
_DECORATION = re.compile(r"^\w+(\([^)]*\))?!?:\s*|\s*\(#\d+\)")


class Question(NamedTuple):
    subject: str
    files: frozenset[str]
    components: frozenset[str]  # changed too, and as good an answer, but they choose no question


def git(clone: str, *arguments: str, input: bytes = b"") -> bytes:
    command = ["git", "-C", clone, *arguments]
    return subprocess.run(command, input=input, capture_output=True, check=True).stdout


def questions(clone: str, tree: str, last: str) -> Iterator[Question]:
    """From the oldest on: commits that describe a change to a few of the tree's own sources."""
    present = set(git(clone, "ls-tree", "-rz", "--name-only", tree).decode().split("\0"))
    options = "--reverse", "--no-merges", "--no-renames", "--name-only", "--format=%x00%s"
    for commit in git(clone, "log", *options, f"{tree}..{last}").decode().split("\0")[1:]:
        subject, *paths = commit.split("\n")
        files = {it for it in paths if _SOURCE.search(it) and not _TEST.search(it)}
        words = _DECORATION.sub("", subject)
        is_task = len(words.split()) >= LEAST_WORDS and not _CHORE.search(subject)
        if is_task and len(files) <= MOST_FILES and files & present:
            components = {it for it in present.intersection(paths) if it.endswith(".vue")}
            yield Question(words, frozenset(files & present), frozenset(components))


def unpack(clone: str, tree: str, folder: Path) -> None:
    for row in git(clone, "ls-tree", "-rz", tree).decode().split("\0")[:-1]:
        fields, _, path = row.partition("\t")
        mode, _, id = fields.split()
        is_read = _SOURCE.search(path) or path.endswith((".md", ".rst", ".toml", ".json", ".vue"))
        if is_read and mode.startswith("100"):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(git(clone, "cat-file", "blob", id))


def measure(name: str, clone: str, work: Path, *, misses: bool) -> tuple[int, int]:
    tree, last = (TUNING | KEPT_BACK)[name]
    if not (root := work / name).exists():
        unpack(clone, tree, root)
    Project(root).build(jobs=1)
    project = Project(root, refresh=False)
    asked = list(questions(clone, tree, last))[:QUESTIONS]
    hits = scripts = firsts = tokens = 0
    for subject, sources, components in asked:
        answer, files = project.context(subject), sources | components
        found = [it.file for it in answer.results[:FIRST]]
        scripts += not sources.isdisjoint(found)
        hits += not files.isdisjoint(found)
        firsts += not files.isdisjoint(found[:1])
        tokens += answer.tokens
        if misses and files.isdisjoint(found):
            print(f"  {subject}\n    changed {sorted(files)}\n    got {found}")
    size = Path(root, ".ste/cache/store.db").stat().st_size
    index = sum(it.stat().st_size for it in root.glob(".ste/cache/text.db"))
    print(
        f"{name}: {hits} of {len(asked)} ({hits / len(asked):.0%}), {firsts} first,"
        f" {scripts} without Vue files;"
        f" {tokens // len(asked)} tokens each; store {size:,} bytes, text index {index:,}"
    )
    return hits, len(asked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", metavar="NAME=CLONE")
    parser.add_argument("--work", help="keep the unpacked trees in this folder")
    parser.add_argument("--misses", action="store_true", help="show each question that is missed")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        counts = [
            measure(name, clone, Path(args.work or scratch), misses=args.misses)
            for name, clone in (it.split("=", 1) for it in args.clones)
        ]
    hits, asked = map(sum, zip(*counts, strict=True))
    print(f"all: {hits} of {asked} ({hits / asked:.1%})")


if __name__ == "__main__":
    main()
