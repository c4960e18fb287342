"""How often `search` has the right definition in its first five, for questions about Django.

python -m benchmarks.search [--set tuning] [--built FOLDER]
"""

import argparse
import tempfile
import tomllib
from pathlib import Path

from benchmarks import corpus
from recon_tasks import Project

QUESTIONS = Path(__file__).with_name("search_questions.toml")
FIRST = 5
LOOKED_AT = 50


def measure(project: Project, name: str, questions: dict[str, list[str]]) -> None:
    ranks = []
    for question, answers in questions.items():
        right = {project.show(f"django/{id}").node.id for id in answers}
        found = [hit.id for hit in project.search(question, limit=LOOKED_AT).results]
        rank = next((n for n, id in enumerate(found, 1) if id in right), None)
        ranks.append(rank)
        if not rank or rank > FIRST:
            print(f"  missed, at rank {rank or f'over {LOOKED_AT}'}: {question}")
    hits = [rank for rank in ranks if rank]
    print(
        f"{name}: {sum(rank <= FIRST for rank in hits)} of {len(ranks)} in the first {FIRST},"
        f" {hits.count(1)} first; mean reciprocal rank {sum(1 / r for r in hits) / len(ranks):.2f}"
    )


def main() -> None:
    sets = tomllib.loads(QUESTIONS.read_text(encoding="utf-8"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=sets, help="only this set of questions")
    parser.add_argument("--built", metavar="FOLDER", help="a copy of Django that is built already")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = args.built or corpus.copy_python(corpus.django(), Path(scratch, "django"))
        if not args.built:
            Project(root).build()
        for name in [args.set] if args.set else sets:
            measure(Project(root, refresh=False), name, sets[name])


if __name__ == "__main__":
    main()
