"""The sources that the finder lists are those that git does not ignore."""

import os
import random
import subprocess

import pytest

from recon_tasks.config import Settings
from recon_tasks.sources.patterns import Patterns
from recon_tasks.sources.worktree import WorkTree

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the names are not legal on Windows")

FOLDERS = ["", "a/", "a/b/", "a/b/a/", "b/", "ab/", "b/a b/"]
NAMES = ["x", "ax", "x.py", "a.py", "A1", "é", "#x", "!x", "x ", "[x]", "*", "-", "a\\", "]"]
PIECES = [
    *("a", "b", "x", ".py", "é", "a b", "/", "/", "/", "*", "*", "?", "??", "**/", "/**/", "/**"),
    *("[a-c]", "[!a]", "[^x]", "[]]", "[x", "[c-a]", "[a-]", "[[:upper:]]", "[[:punct:]]"),
    *("[[:odd:]]", "[a/]", "[\\]]", "\\*", "\\[x]", "\\#", "\\!", "#", "\\ ", " ", "\\\\", "-"),
]
USUAL = [
    "*.py\n!a.py", "/x", "a/", "a/b", "**/b", "a/**", "a/**/x", "*\n!*/\n!*.py", "a/*\n!a/b/",
    "a/\n!a/x", "x\r\n*.py\r\n", "\ufeffx", "x\\", "/", "!", "**", "a/**/", "***/x", "a//x",
]  # fmt: skip


def random_lines(rng):
    def line():
        return rng.choice(["", "", "!"]) + "".join(rng.choices(PIECES, k=rng.randint(1, 3)))

    # After a literal start, as in `a**/x`, git reads `**` in a way that its manual rules out.
    lines = (line() for _ in range(rng.randint(1, 6)))
    return "\n".join(it for it in lines if "**" not in it.replace("/**", "").lstrip("!*"))


def test_the_finder_agrees_with_git_check_ignore(sandbox):
    rng, paths = random.Random(1), []
    texts = USUAL + [random_lines(rng) for _ in range(int(os.environ.get("RECON_LONG") or 60))]
    for number, text in enumerate(texts):
        ours = [f"{number}/{folder}{name}" for folder in FOLDERS for name in NAMES]
        sandbox.write({f"{number}/.gitignore": text.encode()})
        for folder in FOLDERS:
            (sandbox.root / str(number) / folder).mkdir(exist_ok=True)
        for path in ours:
            os.link(sandbox.root / "0/.gitignore", sandbox.root / path)
        if number >= len(USUAL):
            sandbox.write({f"{number}/a/.gitignore": random_lines(rng).encode()})
        paths += ours
    sandbox.git("init", "-q")
    settings = ["-c", f"core.excludesFile={os.devnull}", "-c", "core.ignoreCase=false"]
    output = subprocess.run(
        ["git", *settings, "check-ignore", "-z", "--stdin"],
        cwd=sandbox.root,
        input="\0".join(paths).encode(),
        capture_output=True,
        check=True,
    ).stdout
    kept = set(paths) - set(output.decode().split("\0"))
    found = WorkTree(str(sandbox.root), Settings(), NAMES.__contains__).sources
    assert len(paths) / 2 < len(kept) < len(paths)
    assert {(path, texts[int(path.split("/")[0])]) for path in kept ^ set(found)} == set()


@pytest.mark.parametrize(
    ("pattern", "path"), [("*a" * 40 + "b", "a" * 200), ("**/a/" * 30 + "b", "a/" * 100 + "c")]
)
def test_many_stars_do_not_backtrack_without_end(pattern, path):
    assert Patterns([pattern]).match(path, path.rpartition("/")[2]) is None
