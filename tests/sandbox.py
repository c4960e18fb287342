"""A project in a temporary folder, and the comparison with a first build that most tests end on."""

import difflib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from textwrap import dedent

from recon_tasks import Project
from recon_tasks.config import Layout
from recon_tasks.query.export import plain
from recon_tasks.store.graph.database import open_linked
from recon_tasks.store.graph.view import Graph

REPOSITORY = Path(__file__).parent.parent
FIXTURES = REPOSITORY / "fixtures"

_GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_SYSTEM": os.devnull,
    "GIT_AUTHOR_NAME": "test",
    "GIT_AUTHOR_EMAIL": "test@example.invalid",
    "GIT_COMMITTER_NAME": "test",
    "GIT_COMMITTER_EMAIL": "test@example.invalid",
}


class Sandbox:
    def __init__(self, root, *, keep_open=True):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.project = Project(self.root, keep_open=keep_open)

    def write(self, files):
        """Write each path's content. Text is dedented, and bytes are written as they are."""
        for path, content in files.items():
            if isinstance(content, str):
                content = dedent(content).removeprefix("\n").encode()
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(content)
        return self

    def copy_fixture(self, name):
        ignore = shutil.ignore_patterns("__pycache__", ".ste", ".doit.db")
        shutil.copytree(FIXTURES / name, self.root, dirs_exist_ok=True, ignore=ignore)
        return self

    def replace(self, path, old, new):
        text = (self.root / path).read_text(encoding="utf-8")
        assert old in text, f"{path} does not hold {old!r}"
        (self.root / path).write_bytes(text.replace(old, new).encode())

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        (self.root / old).rename(self.root / new)

    def delete(self, path):
        target = self.root / path
        shutil.rmtree(target) if target.is_dir() else target.unlink()

    def build(self, **options):
        return self.project.build(**options)

    def recon(self, *arguments, code=0, env=None):
        """Run the command as a process, and check its exit code unless `code` is None."""
        return self._run([sys.executable, "-m", "recon_tasks", *arguments], code, env)

    def doit(self, *arguments, code=0, env=None):
        return self._run([sys.executable, "-m", "doit", *arguments], code, env)

    def git(self, *arguments, code=0):
        return self._run(["git", *arguments], code, None).stdout.strip()

    def commit(self, message="change"):
        """Commit everything, in a new repository if there is none, and give the commit."""
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A", "--", ".", ":!.doit.db", code=None)
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def _run(self, command, code, env):
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.root,
            env=os.environ | _GIT_ENVIRONMENT | (env or {}),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=240,
        )
        output = done.stdout + done.stderr
        assert "Traceback (most recent call last)" not in done.stderr, output
        assert code in (None, done.returncode), f"exit {done.returncode}\n{output}"
        return done

    def state(self):
        """The bytes of each file under `.ste/state/`. An empty folder is there as None."""
        state = self.root / ".ste" / "state"
        return {
            path.relative_to(state).as_posix(): path.read_bytes() if path.is_file() else None
            for path in sorted(state.rglob("*"))
            if path.is_file() or not any(path.iterdir())
        }

    def export(self):
        """The stored graph as `recon export` prints it, with no refresh to hide a stale one."""
        return plain(Project(self.root, refresh=False).export())

    def assert_equals_first_build(self):
        """Compare the slices and the graph with a first build of the sources at another path."""
        with tempfile.TemporaryDirectory() as folder:
            name = self.root.name if (self.root / "__init__.py").exists() else "elsewhere"
            shutil.copytree(self.root, Path(folder, name), symlinks=True, ignore=_not_copied)
            first = Sandbox(Path(folder, name), keep_open=False)
            first.build()
            ours, theirs = self.state(), first.state()
            assert list(ours) == list(theirs)
            for path in ours:
                assert ours[path] == theirs[path], _difference(path, ours[path], theirs[path])
            graphs = [json.dumps(it.export(), indent=1).encode() for it in (self, first)]
            assert graphs[0] == graphs[1], _difference("export", *graphs)
        with closing(open_linked(Layout.of(str(self.root)).store)) as store:
            assert Graph(store).dangling_edges() == 0, "an edge names a node that does not exist"


def _not_copied(folder, names):
    special = [name for name in names if Path(folder, name).is_fifo()]
    return [".ste", ".doit.db", *special]


def _difference(name, ours, theirs):
    lines = [(side or b"").decode(errors="replace").splitlines() for side in (theirs, ours)]
    return "\n".join(difflib.unified_diff(*lines, f"first build: {name}", "update", lineterm=""))
