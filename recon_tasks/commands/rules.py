"""The question whether the architecture's rules hold, and the list of known breaches. Internal."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from recon_tasks.commands import Request
from recon_tasks.config import KNOWN_BREACHES
from recon_tasks.engine.engine import Engine
from recon_tasks.errors import UsageError
from recon_tasks.workspace.guards import explained_failures

if TYPE_CHECKING:
    from recon_tasks.query.rules.breaches import Known, RulesReport


class RulesRequest(Request["RulesReport"]):
    accept: bool = False

    def answer(self, engine: Engine) -> RulesReport:
        from recon_tasks.query.rules.breaches import check_rules
        from recon_tasks.query.rules.reading import load_rules

        if not (rules := load_rules(engine.root)):
            raise UsageError("there are no [[rules]] in the settings; `recon rules -h` shows one")
        known = set() if self.accept else known_breaches(engine)
        with engine.graph() as graph:
            report = check_rules(graph, rules, known)
        if not self.accept:
            return report
        _write(engine, (breach.known() for breach in report.breaches))
        return report._replace(breaches=(), known=report.breaches)


def known_breaches(engine: Engine) -> set[Known]:
    import msgspec

    from recon_tasks.query.rules.breaches import Known

    path = Path(engine.root, KNOWN_BREACHES)
    with explained_failures(engine.layout):
        content = path.read_bytes() if path.exists() else b""
    try:
        return set(msgspec.json.Decoder(Known).decode_lines(content))
    except (msgspec.DecodeError, UnicodeError) as error:
        fix = "mend it, or write it again with `recon rules --accept`"
        raise UsageError(f"{KNOWN_BREACHES} can't be read: {error}; {fix}") from None


def _write(engine: Engine, known: Iterable[Known]) -> None:
    """One entry a line and sorted, so that branches merge."""
    lines = "".join(f"{json.dumps(entry)}\n" for entry in sorted(known))
    with explained_failures(engine.layout):
        Path(engine.root, KNOWN_BREACHES).write_bytes(lines.encode())
