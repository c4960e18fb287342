"""The text of `unused`. Internal."""

from collections.abc import Iterator

from recon_tasks.query.unused.sweep import Unused
from recon_tasks.text import Audience


def unused_lines(answer: Unused, audience: Audience, *, possible: bool) -> Iterator[str]:
    titles = {
        "results": "unused",
        "only_tests": "only tests reach",
        "endpoints": "endpoints that no request in this project calls",
        "possible": "only a name, a string, a template or a library may reach",
    }
    if not answer.results:
        yield "nothing is unused"
    for key, title in titles.items():
        if not (total := answer.totals[key]):
            continue
        if key == "possible" and not possible:
            yield f"{title} {total:,} more; {audience.option('possible')} lists them"
            continue
        yield f"{title} ({total:,}):"
        yield from (f"  {audience.row(node)}" for node in getattr(answer, key))
        yield from audience.rest(total, len(getattr(answer, key)), "  ")
