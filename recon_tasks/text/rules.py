"""Breaches of the rules as text, as SARIF and as GitHub's annotations. Internal."""

from collections.abc import Iterator
from urllib.parse import quote

from recon_tasks.config import KNOWN_BREACHES
from recon_tasks.query.rules.breaches import Breach, RulesReport, shown
from recon_tasks.text import Audience, counted, printable

_IN_MESSAGE = {ord(letter): quote(letter) for letter in "%\r\n"}
_IN_PROPERTY = _IN_MESSAGE | {ord(letter): quote(letter) for letter in ":,"}


def rules_lines(report: RulesReport, audience: Audience) -> Iterator[str]:
    broken: dict[str, list[Breach]] = {}
    for breach in report.breaches:
        broken.setdefault(breach.rule, []).append(breach)
    for rule, breaches in broken.items():
        yield f"{rule} ({len(breaches):,}):"
        for breach in breaches:
            yield f"  {audience.at(breach.file, breach.line)}  {breach.reason}"
            for tie in breach.chain if len(breach.chain) > 1 else ():
                yield f"      {audience.at(tie.file, tie.line)}  {tie.kind} {shown(tie.target)}"
    if report.outdated:
        yield f"no longer true; remove from {KNOWN_BREACHES}:"
        yield from (f"  {it.rule}: {it.file} -> {shown(it.target)}" for it in report.outdated)
    known = f"; {len(report.known):,} known in {KNOWN_BREACHES}" * bool(report.known)
    yield f"{counted(len(report.rules), 'rule')}, {len(broken) or 'none'} broken{known}"


def _message(breach: Breach) -> str:
    way = " -> ".join([breach.file, *(shown(tie.target) for tie in breach.chain)])
    return f"{breach.reason}: {way}" if len(breach.chain) > 1 else breach.reason


def annotation_lines(report: RulesReport, audience: Audience) -> Iterator[str]:
    """Commands of a GitHub Actions workflow."""

    def command(level: str, file: str, line: int, title: str, message: str) -> str:
        file, title = (it.translate(_IN_PROPERTY) for it in (audience.path(file), title))
        return f"::{level} file={file},line={line},title={title}::{message.translate(_IN_MESSAGE)}"

    for it in report.breaches:
        yield command("error", it.file, it.line, it.rule, _message(it))
    for entry in report.outdated:
        message = f"no longer true: {entry.file} -> {shown(entry.target)}"
        yield command("warning", KNOWN_BREACHES, 1, entry.rule, message)


def sarif(report: RulesReport, audience: Audience) -> dict[str, object]:
    """A SARIF 2.1.0 log of the new breaches."""

    def location(file: str, line: int) -> dict[str, object]:
        artifact = {"uri": quote(audience.path(file))}
        return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line}}}

    results = [
        {
            "ruleId": it.rule,
            "level": "error",
            "message": {"text": _sarif_text(_message(it))},
            "locations": [location(it.file, it.line)],
            "relatedLocations": [location(tie.file, tie.line) for tie in it.chain[1:]],
        }
        for it in report.breaches
    ]
    driver = {"name": "recon", "rules": [{"id": it} for it in report.rules]}
    return {"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]}


def _sarif_text(text: str) -> str:
    """There, braces mark a placeholder and brackets a link."""
    escapes = {"{": "{{", "}": "}}", "[": "\\[", "]": "\\]"}
    return printable(text).translate(str.maketrans(escapes))
