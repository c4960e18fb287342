"""Move between two Django releases in random batches of files, and compare with first builds.

    python -m benchmarks.drift
    python -m benchmarks.drift --only django/db/

It exits with 1 at the first difference, and keeps the folder. It also reports how the caches grow.
"""

import argparse
import random
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks import builds, corpus
from recon_tasks import Project


def releases(only: str) -> list[dict[str, bytes]]:
    return [builds.contents(corpus.django(version), only) for version in ("5.1", "5.2.7")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--updates", type=int, default=200)
    parser.add_argument("--every", type=int, default=10, help="updates between comparisons")
    parser.add_argument("--only", default="", metavar="FOLDER", help="use a part of Django")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    rng, sides = random.Random(args.seed), releases(args.only)
    differing = builds.differences(*sides)
    root = Path(tempfile.mkdtemp(prefix="recon-drift-"))
    builds.put(root, sides[0])
    builds.build(root)
    first_size = largest = builds.cache_size(root)
    print(f"{len(sides[0]):,} files, of which {len(differing):,} differ between the releases")

    side, waiting, totals = 0, [], Counter()
    for update in range(1, args.updates + 1):
        if not waiting:  # one release is reached, so turn back
            side, waiting = 1 - side, rng.sample(differing, len(differing))
        size = min(rng.choice([1, 1, 2, 5, 10, 20, 50]), 1 + len(differing) // 10)
        batch, waiting = waiting[:size], waiting[size:]
        builds.put(root, {name: sides[side].get(name) for name in batch})
        report = Project(root).build()
        if report.mode != "incremental":
            sys.exit(f"update {update} was no update but a {report.mode} build, in {root}")
        totals.update(changed=len(batch), parsed=report.parsed, relinked=report.relinked)
        largest = max(largest, builds.cache_size(root))
        if update % args.every == 0 or update == args.updates:
            if found := builds.differences(builds.fingerprint(root), builds.first_build(root)):
                sys.exit(f"after update {update}, {root} differs from a first build: {found[:20]}")
            totals.update(comparisons=1)
            print(f"update {update}: equal to a first build", flush=True)

    print(f"{args.updates:,} updates, no difference:", *(f"{n:,} {k};" for k, n in totals.items()))
    last, most = builds.cache_size(root) / first_size, largest / first_size
    print(
        f"caches: {first_size / 1e6:.1f} MB at first, {last:.2f}x at the end, {most:.2f}x at most"
    )
    shutil.rmtree(root)
    return 0


if __name__ == "__main__":
    sys.exit(main())
