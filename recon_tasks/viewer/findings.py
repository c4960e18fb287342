"""What the page shows of `recon rules` and `recon unused`. Internal."""

from recon_tasks.query.rules.breaches import Breach, RulesReport, shown
from recon_tasks.query.unused.sweep import Unused
from recon_tasks.viewer.blocks import Block
from recon_tasks.viewer.numbering import Numbers


def rules(report: RulesReport, numbers: Numbers) -> Block:
    def breach(it: Breach, *, is_known: bool) -> Block:
        return {
            "rule": it.rule,
            "file": numbers.get(it.file, 0),
            "line": it.line,
            "reason": it.reason,
            "known": is_known,
            "chain": [(tie.kind, shown(tie.target), numbers.get(tie.target)) for tie in it.chain],
        }

    return {
        "names": report.rules,
        "breaches": [
            *(breach(it, is_known=False) for it in report.breaches),
            *(breach(it, is_known=True) for it in report.known),
        ],
        "outdated": [(it.rule, it.file, shown(it.target)) for it in report.outdated],
    }


def unused(answer: Unused, numbers: Numbers) -> Block:
    return {name: [numbers[it.id] for it in getattr(answer, name)] for name in answer.totals}
