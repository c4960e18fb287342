"""Recorded lookups. Internal: import `Lookups` from `recon_tasks.languages`.

A *lookup* is one question about the project, and its *answer* holds no lines or docstrings.
Linking a file records every lookup that it makes, those that find nothing too, as a 64-bit
*mark*. When an answer changes, the files that hold its mark are linked again, and no others.

One question asked of very many files is recorded as a few marks for the folders that hold them.
That may cause a needless relink, but all that read the answer stay small.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

from xxhash import xxh32_intdigest

T = TypeVar("T")
P = ParamSpec("P")

MAX_DEPTH = 100
"""How deep `Lookups.cached` may nest before the outermost call gives up."""

MAX_MARKS = 64
"""Of how many files a group or a summary records one question exactly."""


def mark(kind: str, subject: str, key: str = "") -> int:
    """The mark of a lookup. A collision can only cause a needless relink.

    Its upper half is the same for all lookups about one subject, which the store indexes. A key
    below a folder is a subject of its own, since every edit lies below the root.
    """
    subject = f"{subject}\0{key}" if kind == "below" else subject
    about = _hash(f"{'file' if kind == 'declared' else kind}\0{subject}")
    return about << 32 | _hash(f"{kind}\0{key}")


def _hash(text: str) -> int:
    return xxh32_intdigest(text.encode("utf-8", "surrogatepass"))


ROOT_NAME = mark("root", "")


def marks_above(path: str, key: str = "") -> list[int]:
    """The marks of folders to raise when a file declares `key` anew or, for "", comes or goes."""
    steps = path.split("/")
    return [mark("below", "/".join(steps[:end]), key) for end in range(len(steps))]


def _cover(paths: Collection[str]) -> tuple[Collection[str], Collection[str]]:
    """Some of the paths, and folders that hold the rest: the deepest that keep to MAX_MARKS."""
    files, folders = set(paths), set[str]()
    depth = max((path.count("/") for path in files), default=0)
    while len(files) + len(folders) > MAX_MARKS:
        deeper = {path for path in files if path.count("/") >= depth}
        files -= deeper
        folders = {"/".join(path.split("/")[:depth]) for path in deeper | folders}
        depth -= 1
    return files, folders


class Answers(Protocol):
    """Where answers come from. It records nothing."""

    root_name: str
    import_roots: tuple[str, ...]

    def exists(self, path: str) -> bool: ...
    def is_folder(self, path: str) -> bool: ...
    def named(self, name: str) -> Sequence[str]: ...
    def files_in(self, folder: str) -> Sequence[str]: ...
    def files_below(self, folder: str) -> Sequence[str]: ...
    def declarations(self, path: str) -> Mapping[str, Any]: ...
    def notes(self, topic: str) -> Sequence[tuple[str, Any]]: ...


def _by_key(answers: Answers, paths: Iterable[str]) -> dict[str, list[str]]:
    """Those of the paths that declare each key."""
    found: dict[str, list[str]] = {}
    for path in paths:
        for key in answers.declarations(path):
            found.setdefault(key, []).append(path)
    return found


class _TooDeep(BaseException):
    """Unwinds to the outermost `cached` call. A language's `except Exception` must not stop it."""


class _Result:
    """A computed value, with the lookups and other results behind it."""

    __slots__ = ("cycle", "height", "inner", "is_plain", "low", "marks", "value")

    def __init__(self, low: int) -> None:
        self.value: Any = None
        self.marks: list[int] = []
        self.inner: list[_Result] = []
        self.height = 0  # of the deepest chain of results below it
        self.low = low  # the earliest open result that it reached, as in Tarjan's algorithm
        self.cycle: frozenset[Hashable] | None = None  # keys on or above a cycle below it
        self.is_plain = False  # finished, free of cycles and shallow, so that it holds anywhere


_MARKS, _INNER = attrgetter("marks"), attrgetter("inner")


class _File:
    """What has been asked of one file. Many small tables are faster than one large one."""

    __slots__ = ("answered", "declarations", "mark", "subject")

    def __init__(self, path: str, declarations: Mapping[str, Any]) -> None:
        self.mark = mark("file", path)
        self.subject = self.mark >> 32 << 32  # the half that all marks about it share
        self.declarations = declarations
        self.answered: dict[str, tuple[Any, int]] = {}  # by key: the answer and its mark


class Lookups:
    """A linker's only view of other files. Paths are relative to the root, with `/`.

    One object serves many files in a row. Treat answers as read-only, and keep nothing derived
    from them between files except through `cached`.
    """

    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._files: dict[str, _File] = {}
        self._exists: dict[str, tuple[bool, int]] = {}
        self._folders: set[str] = set()
        self._declaring: dict[str, dict[str, list[str]]] = {}  # by folder and key
        self._known: dict[Hashable, _Result] = {}
        self._tables = [self._known]  # and that of each `memo`
        self._open: dict[Hashable, _Result] = {}
        self._current = self._top = _Result(0)
        self._depth = 0

    @property
    def import_roots(self) -> tuple[str, ...]:
        """The `import_roots` setting. A change of settings relinks every file."""
        return self._answers.import_roots

    def root_name(self) -> str:
        """The name of the project's folder. Ask only if the root is itself a package."""
        self._current.marks.append(ROOT_NAME)
        return self._answers.root_name

    def exists(self, path: str) -> bool:
        """Whether `path` is a source, in any language."""
        found = self._exists.get(path)
        if found is None:
            found = self._exists[path] = self._answers.exists(path), mark("file", path)
        self._current.marks.append(found[1])
        return found[0]

    def is_folder(self, path: str) -> bool:
        """Whether any source lies below `path`."""
        self._folders.add(path)
        self._current.marks.append(mark("folder", path))
        return self._answers.is_folder(path)

    def named(self, name: str) -> Sequence[str]:
        """The sorted paths of all sources with this file name, such as `package.json`."""
        self._current.marks.append(mark("named", name))
        return self._answers.named(name)

    def files_in(self, folder: str) -> Sequence[str]:
        """The sorted paths of the sources directly in a folder. The root is the folder ""."""
        self._current.marks.append(mark("files", folder))
        return self._answers.files_in(folder)

    def files_below(self, folder: str) -> Sequence[str]:
        """Like `files_in`, at any depth."""
        self._current.marks.append(mark("below", folder))
        return self._answers.files_below(folder)

    def declared(self, path: str, key: str) -> Any:
        """What the file at `path` declares under `key`, or None."""
        file = self._files.get(path)
        if file is None:
            file = self._files[path] = _File(path, self._answers.declarations(path))
        found = file.answered.get(key)
        if found is None:
            # The same as `mark("declared", path, key)`, for half the work.
            half = xxh32_intdigest(f"declared\0{key}".encode("utf-8", "surrogatepass"))
            found = file.answered[key] = file.declarations.get(key), file.subject | half
        marks = self._current.marks
        marks.append(file.mark)
        marks.append(found[1])
        return found[0]

    def declared_in(self, folder: str, key: str) -> Sequence[tuple[str, Any]]:
        """Each path directly in a folder that declares `key`, sorted, with what it declares.

        It is one lookup however many files there are, and only those that have the key change it.
        """
        self._current.marks.append(mark("declared in", folder, key))
        answers = self._answers
        if folder not in self._declaring:
            self._declaring[folder] = _by_key(answers, answers.files_in(folder))
        paths = self._declaring[folder].get(key, ())
        return [(path, answers.declarations(path)[key]) for path in paths]

    def notes(self, topic: str) -> Sequence[tuple[str, Any]]:
        """Each note on `topic`, with the path that left it, sorted by path. For `compose` only."""
        self._current.marks.append(mark("notes", topic))
        return self._answers.notes(topic)

    def cached(self, key: Hashable, compute: Callable[..., T], *args: Any) -> T | None:
        """`compute(*args)`, remembered under `key` together with the lookups behind it.

        `compute` may depend on nothing but `key` and lookups. A call that meets its own key
        again gets None there, and the outermost call gives None if calls nest deeper than
        MAX_DEPTH. Either way the result is what it would be with nothing remembered, so it does
        not depend on which file was linked first.
        """
        result = self._known.get(key)
        if result is None or not result.is_plain:
            return self._ask(self._known, key, key, result, compute, args)
        caller = self._current
        caller.inner.append(result)
        if result.height >= caller.height:
            caller.height = result.height + 1
        value: T | None = result.value
        return value

    @overload
    def memo(self, compute: Callable[P, T]) -> Callable[P, T | None]: ...
    @overload
    def memo(self, compute: Callable[P, T], instead: Callable[P, T]) -> Callable[P, T]: ...
    def memo(self, compute: Callable[P, T], instead: Callable[P, T] | None = None) -> Any:
        """`compute`, `cached` under its positional arguments. It is faster for a common question.

        Where `cached` would give None, `instead` gives the value.
        """
        known: dict[Hashable, _Result] = {}
        self._tables.append(known)

        def ask(*args: Hashable) -> Any:
            result = known.get(args)
            if result is None or not result.is_plain:
                value = self._ask(known, args, (ask, args), result, compute, args)
                if value is None and instead:
                    return cast("Callable[..., T]", instead)(*args)
                return value
            caller = self._current
            caller.inner.append(result)
            if result.height >= caller.height:
                caller.height = result.height + 1
            return result.value

        return ask

    def summarised(self, key: Hashable, compute: Callable[..., T], *args: Any) -> T | None:
        """Like `cached`, for a result that rests on very many files and that very many read.

        It is `compute(lookups, *args)`, which must ask the lookups that it is given.
        """
        return self.cached(key, self._summarise, compute, args)

    def _summarise(self, compute: Callable[..., T], args: tuple[Any, ...]) -> T:
        inner = Lookups(self._answers)
        value = compute(inner, *args)
        marks = inner._take_marks()
        asked: dict[tuple[str, str], list[str]] = {
            ("file", ""): [*inner._files, *inner._exists],
            ("folder", ""): list(inner._folders),
        }
        for path, file in inner._files.items():
            for key in file.answered:
                asked.setdefault(("declared", key), []).append(path)
        for (kind, key), paths in asked.items():
            if len(paths) > MAX_MARKS:
                marks.difference_update(mark(kind, path, key) for path in paths)
                self._record(kind, key, *_cover(paths))
        self._current.marks += marks
        return value

    def _record(self, kind: str, key: str, paths: Iterable[str], folders: Iterable[str]) -> None:
        self._current.marks += [mark(kind, path, key) for path in paths]
        self._current.marks += [mark("below", folder, key) for folder in folders]

    def _ask(
        self,
        known: dict[Hashable, _Result],
        entry: Hashable,
        key: Hashable,
        result: _Result | None,
        compute: Callable[..., T],
        args: tuple[Any, ...],
    ) -> T | None:
        """A value that is not known plainly. `result` is what `known` has under `entry`."""
        caller = self._current
        # A value from a cycle holds only when the cycle is entered from outside.
        if result is None or (result.cycle and not self._open.keys().isdisjoint(result.cycle)):
            result = self._open.get(key)
            if result is None:
                try:
                    result = self._compute(known, entry, key, compute, args)
                except _TooDeep:
                    if self._depth:
                        raise
                    self._open.clear()
                    return None
            else:
                caller.inner.append(result)
                caller.cycle = caller.cycle or frozenset((key,))
            if result.low < caller.low:  # it is still open
                caller.low = result.low
        else:
            caller.inner.append(result)
        if self._depth:
            if result.cycle:
                caller.cycle = result.cycle | caller.cycle if caller.cycle else result.cycle
            if result.height >= caller.height:
                caller.height = result.height + 1
                if caller.height >= MAX_DEPTH:
                    raise _TooDeep
        value: T | None = result.value
        return value

    def _compute(
        self,
        known: dict[Hashable, _Result],
        entry: Hashable,
        key: Hashable,
        compute: Callable[..., T],
        args: tuple[Any, ...],
    ) -> _Result:
        # Going on to twice the limit proves half of these calls too deep at once. Stopping at the
        # limit would prove only the first, and each link of a long chain would cost the limit.
        if self._depth >= 2 * MAX_DEPTH:
            raise _TooDeep
        caller, position = self._current, len(self._open)
        self._current = self._open[key] = result = _Result(position)
        caller.inner.append(result)
        self._depth += 1
        try:
            result.value = compute(*args)
        except _TooDeep:
            caller.height = max(caller.height, result.height + 1)
            caller.cycle = caller.cycle or result.cycle
            if result.height >= MAX_DEPTH and not result.cycle:
                known[entry] = result
            raise
        finally:
            self._depth -= 1
            self._current = caller
        if result.cycle:
            result.cycle |= {key}
        # A result inside a cycle stays open, and is forgotten when the cycle's first call ends.
        if result.low == position:
            while self._open.popitem()[1] is not result:
                pass
            known[entry] = result
            result.is_plain = not result.cycle and result.height < MAX_DEPTH - 1
        return result

    def _take_marks(self) -> set[int]:
        """The marks of all lookups since the last call, through cached results too."""
        marks: set[int] = set()
        seen: set[_Result] = set()
        level = {self._top}
        for _ in range(2 * MAX_DEPTH + 2):  # what lies deeper can't change any result
            if not level:
                break
            marks.update(*map(_MARKS, level))
            seen |= level
            level = set().union(*map(_INNER, level)) - seen
        self._open.clear()
        self._current = self._top = _Result(0)
        return marks


class Group:
    """Many files, to be asked as one. Keep it in a cached result: it remembers its answers."""

    def __init__(self, paths: Collection[str]) -> None:
        self._paths = sorted(paths)
        self._cover = _cover(paths)
        self._declaring: dict[str, list[str]] | None = None

    def declaring(self, lookups: Lookups, key: str) -> Sequence[str]:
        """The sorted paths of those that declare `key`."""
        lookups._record("file", "", *self._cover)
        lookups._record("declared", key, *self._cover)
        if self._declaring is None:
            self._declaring = _by_key(lookups._answers, self._paths)
        return self._declaring.get(key, ())


def take_marks(lookups: Lookups) -> set[int]:
    """End one file's linking and give the marks to record for it."""
    return lookups._take_marks()


def release(lookups: Lookups) -> None:
    """Free what it remembers, five times faster than the collector. It can't be used again."""
    for table in lookups._tables:
        table.clear()
    vars(lookups).clear()
