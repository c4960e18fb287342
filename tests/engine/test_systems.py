"""What Windows, macOS and an old Linux do differently. Each test stands in for the system."""

import errno
import os
import sqlite3
import unicodedata
from contextlib import closing

import pytest

from recon_tasks import ReconError, paths
from recon_tasks.store.disk import connection, folder
from tests.forked import recon
from tests.samples import APP, assert_current, edit, files_in
from tests.sandbox import Sandbox

ACCENTED = {"café/menü.py": "def thé(): ...\n", "app.py": "from café.menü import thé\nthé()\n"}


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def held_open(path):
    error = PermissionError(errno.EACCES, "The process cannot access the file", path)
    error.winerror = 32
    return error


@pytest.fixture
def built(sandbox, monkeypatch):
    monkeypatch.setattr(folder, "_PAUSES", (0, 0, 0))
    sandbox.write(APP).build()
    return sandbox


def refuse_to_remove(monkeypatch, name):
    def unlink(path, *, unlink=os.unlink, **options):
        if str(path).endswith(name):
            raise held_open(path)
        unlink(path, **options)

    monkeypatch.setattr(os, "unlink", unlink)


def test_a_store_that_a_reader_has_open_is_emptied_in_place(built, monkeypatch):
    edit(built)
    with (
        monkeypatch.context() as patch,
        closing(sqlite3.connect(built.root / ".ste/cache/store.db")),
    ):
        refuse_to_remove(patch, "store.db")
        assert built.build(full=True).relinked == len(APP)
    assert_current(built)


def test_clean_names_a_file_that_is_held_open(built, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ReconError, match=r"store\.db.*Close the"):
        refuse_to_remove(patch, "store.db")
        built.project.clean()
    built.project.clean()
    assert files_in(built.root).keys() == APP.keys()


def test_a_replacement_waits_for_a_scanner(built, monkeypatch):
    refusals = []

    def replace(old, new, *, replace=os.replace):
        refusals.append(new)
        if len(refusals) % 3:
            raise held_open(new)
        replace(old, new)

    edit(built)
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace)
        assert built.build().slices_written
    assert_current(built)


@pytest.mark.parametrize(
    ("path", "opened"),
    [
        (r"C:\work/.ste/state/a.yaml", r"\\?\C:\work\.ste\state\a.yaml"),
        (r"\\server\share/a.yaml", r"\\?\UNC\server\share\a.yaml"),
        (r"\\?\C:\work/a.yaml", r"\\?\C:\work\a.yaml"),
    ],
)
def test_windows_is_given_extended_paths(monkeypatch, path, opened):
    monkeypatch.setattr(paths, "ON_WINDOWS", True)
    assert paths.extended(path) == opened


def test_no_long_path_reaches_the_system_unless_it_is_extended(sandbox):
    """`/./` stands for Windows' prefix here, and any other path over 260 characters is refused."""

    def like_windows():
        import sys

        def refuse(event, arguments):
            for it in arguments if event == "open" or event.startswith("os.") else ():
                if isinstance(it, str) and len(it) >= 260 and not it.startswith("/./"):
                    os._exit(9)

        folder.extended = paths.extended = lambda path: f"/.{path}"
        sys.addaudithook(refuse)

    deep = "/".join(["d" * 40] * 6)
    sandbox.write({f"{deep}/a.py": "def f(): ...\n"})
    recon(sandbox, "build", prepare=like_windows)
    assert max(map(len, sandbox.state())) > 260
    sandbox.move(f"{deep}/a.py", f"{deep}/b.py")
    for command in ("build", "status", "check", "clean"):
        recon(sandbox, command, prepare=like_windows)


def test_names_that_are_listed_decomposed_give_the_same_graph(sandbox, tmp_path, monkeypatch):
    """As on HFS+, which opens either form of a name and lists only one."""

    class Entry:
        def __init__(self, entry):
            self._entry, self.name = entry, decomposed(entry.name)

        def __getattr__(self, name):
            return getattr(self._entry, name)

    class Listing(list):
        __enter__, __exit__ = lambda self: self, lambda *_: None

    plain = Sandbox(tmp_path / "plain").write(ACCENTED)
    plain.build()
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", lambda path, scan=os.scandir: Listing(map(Entry, scan(path))))
        modes = [Sandbox(sandbox.write(ACCENTED).root).build().mode for _ in range(2)]
    assert (modes, sandbox.state()) == (["full", "none"], plain.state())


def test_names_that_are_stored_decomposed_give_the_same_graph(sandbox, tmp_path):
    plain = Sandbox(tmp_path / "plain").write(ACCENTED)
    plain.build()
    sandbox.write({decomposed(path): text for path, text in ACCENTED.items()}).build()
    assert sandbox.state() == plain.state()
    sandbox.write({decomposed("café/menü.py"): "def thé():\n    return 1\n"})
    assert sandbox.build().modified == ("café/menü.py",)
    assert "return 1" in sandbox.recon("show", "thé").stdout


def test_both_forms_of_one_name_are_both_kept(sandbox):
    composed, other = "é.py", decomposed("é.py")
    sandbox.write({other: "a = 1\n"}).build()
    for change, names in ((lambda: sandbox.write({composed: "b = 1\n"}), {composed, other}),
                          (lambda: sandbox.delete(composed), {composed})):  # fmt: skip
        change()
        sandbox.build()
        assert sandbox.project.manifest().files.keys() == names
        sandbox.assert_equals_first_build()


@pytest.mark.parametrize("command", ["build", "status", "overview"])
def test_an_old_sqlite_is_one_message_and_harms_nothing(built, command):
    def as_on_rhel_8():
        sqlite3.sqlite_version, sqlite3.sqlite_version_info = "3.26.0", (3, 26, 0)
        connection._check_library.cache_clear()

    before = files_in(built.root)
    (line,) = recon(built, command, prepare=as_on_rhel_8, code=3).err.splitlines()
    assert "needs SQLite 3.27 or newer" in line
    assert "3.26.0" in line
    assert files_in(built.root) == before
