"""The `extract` tasks: one source in, its artifact out. Internal."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from recon_tasks.model import Facts
from recon_tasks.paths import on_disk
from recon_tasks.sources.freshness import Version, digest, read_source
from recon_tasks.store.graph.database import Store
from recon_tasks.store.record import artifacts
from recon_tasks.store.record.manifest import Recorded
from recon_tasks.store.record.memory import Remembered
from recon_tasks.toolchain import Claim, toolchain
from recon_tasks.workspace.workers import JobContext
from recon_tasks.workspace.workspace import Workspace


class Extracted(NamedTuple):
    path: str
    version: Version  # of the very bytes that were parsed
    sha256: str
    artifact: bytes


def claim_of(path: str, content: bytes = b"") -> Claim:
    claim = toolchain().claim(path.rpartition("/")[2], content) or toolchain().any_script
    assert claim, f"{path} is not a source"
    return claim


def facts_key(path: str, content_digest: str) -> str:
    """The key under which facts are remembered. The record as a whole names the extractor."""
    language, dialect = toolchain().claim(path.rpartition("/")[2]) or ("#!", "")
    return digest(f"{content_digest} {language} {dialect}".encode())


def parsing_seconds(size: int) -> float:
    """A rough cost, for deciding whether workers are worth starting."""
    return 2e-4 + size * 3e-7


def make_artifact(claim: Claim, content: bytes, fault: str = "") -> bytes:
    """Extract one file. It never fails, and a file that can't be read still gives its module."""
    problems = [(1, fault)] if fault else []
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        content = content.decode("utf-16", "replace").encode()
    if (nul := content.find(b"\0")) >= 0:
        content = content[: content.rfind(b"\n", 0, nul) + 1]
        message = "holds a NUL byte, so it is binary from here on; mend it or exclude it"
        problems.append((content.count(b"\n") + 1, message))
    try:
        language = toolchain().languages[claim.language]
        facts, problems = (
            language.extract(content, claim.dialect),
            [] if language.sifts else problems,
        )
        facts = facts._replace(problems=[*problems, *facts.problems])
        return artifacts.encode(claim.language, facts)
    except MemoryError:  # says nothing about the file, so it must not be remembered
        raise
    except Exception as error:
        problems.append((1, failure_message(claim.language, "read", error)))
        return artifacts.encode(claim.language, Facts({}, None, problems), linkable=False)


def failure_message(language: str, verb: str, error: Exception) -> str:
    if isinstance(error, RecursionError):
        return f"is nested too deeply to {verb}; simplify it or exclude it"
    cause = f"{type(error).__name__}: {error}".encode(errors="backslashreplace").decode()[:300]
    return f"the {language} plug-in failed to {verb} it ({cause}); report this, or exclude the file"


def _extractor(context: JobContext, store: Store) -> Callable[[str], Extracted]:
    from hashlib import sha256

    def extract(path: str) -> Extracted:
        version, content, fault = read_source(
            on_disk(context.root, path), context.settings.max_file_size
        )
        artifact = make_artifact(claim_of(path, content), content, fault)
        return Extracted(path, version, "" if fault else sha256(content).hexdigest(), artifact)

    return extract


class Extraction:
    """Runs `extract` tasks one by one, while workers parse ahead of them."""

    def __init__(self, workspace: Workspace, *, always: bool) -> None:
        self._workspace = workspace
        self._always = always  # parse even what is remembered
        self._expected: set[str] = set()
        self._parsing: Iterator[Extracted] = iter(())
        self._ready: dict[str, Extracted] = {}
        self._recalled: dict[str, Extracted] = {}
        self._total = 0

    def expect(self, paths: Iterable[str]) -> None:
        """Name the sources whose tasks will run, in their order."""
        workspace, unknown = self._workspace, []
        for path in paths:
            if recalled := self._recall(path):
                self._recalled[path] = recalled
            else:
                unknown.append(path)
        sizes = (workspace.sources.tree.sources[path].st_size for path in unknown)
        limit = workspace.settings.max_file_size
        seconds = [parsing_seconds(min(size, limit)) for size in sizes]
        self._parsing = workspace.workers.map(_extractor, workspace.store, unknown, seconds)
        self._expected = set(unknown)
        self._total += len(unknown) + len(self._recalled)

    def _recall(self, path: str) -> Extracted | None:
        record = self._workspace.record
        version = self._workspace.sources.changed.get(path) or Version(*record.manifest[path][:4])
        found = None if self._always else record.facts.recall(facts_key(path, version.digest))
        return Extracted(path, version, *found) if found else None

    def run(self, path: str) -> None:
        workspace, record = self._workspace, self._workspace.record
        why = self._why(path)
        if found := self._recalled.pop(path, None) or (
            None if path in self._expected else self._recall(path)
        ):
            workspace.journal.note("recalled", path, f"{why}; its content was seen before")
            key = facts_key(path, found.version.digest)
        else:
            found = self._parse(path)
            workspace.journal.note("parsed", path, why)
            key = facts_key(path, found.version.digest)
            record.facts.remember(key, Remembered(found.sha256, found.artifact))

        old, artifact = record.manifest.get(path), digest(found.artifact)
        if old and old.artifact == artifact and path not in workspace.artifacts.damaged:
            artifact_stamp = old.artifact_stamp
        else:
            name = artifacts.artifact_name(path)
            artifact_stamp = workspace.artifacts.folder.write(name, found.artifact)
            workspace.artifacts.orphans.discard(name)
        record.put(path, Recorded(*found.version, found.sha256, key, artifact, artifact_stamp))
        workspace.sources.changed.pop(path, None)
        workspace.artifacts.damaged.discard(path)
        done = workspace.journal.tasks["extract"]
        workspace.progress("extract", done, max(done, self._total))

    def _parse(self, path: str) -> Extracted:
        if path not in self._expected:
            return _extractor(self._workspace.workers.context, self._workspace.store)(path)
        while path not in self._ready:
            extracted = next(self._parsing)
            self._ready[extracted.path] = extracted
        return self._ready.pop(path)

    def _why(self, path: str) -> str:
        workspace = self._workspace
        if path in workspace.sources.changed:
            return "modified" if path in workspace.record.manifest else "added"
        if path in workspace.artifacts.damaged:
            return "its artifact was missing or damaged"
        return "its earlier run was set aside"
