"""The CPU time of the `workflows` and `architecture` tasks on Django, build by build.

python -m benchmarks.knowledge
"""

import tempfile
import time
from pathlib import Path

from benchmarks import corpus
from recon_tasks import Project
from recon_tasks.tasks import graph

TASKS = ("workflows", "architecture")
QUERY = "django/db/models/query.py"
BASE = "django/core/management/base.py"

EDITS = {
    "a new function in query.py": (QUERY, "\nclass QuerySet(", "\ndef new(): ...\nclass QuerySet("),
    "a body edit that changes no call": (
        BASE,
        "        output = self.h",
        "        x = 1\n        output = self.h",
    ),
    "a new call on many workflows": (
        BASE,
        "        self._out.write(",
        "        CommandParser()\n        self._out.write(",
    ),
    "a new import": (QUERY, "\nimport copy\n", "\nimport copy\nimport django.shortcuts\n"),
}


def timed(stage, seconds):
    def run(workspace):
        start = time.process_time()
        stage.run(workspace)
        seconds[stage.name] = time.process_time() - start

    return stage._replace(run=run)


def main():
    seconds = {}
    graph.STAGES = tuple(timed(stage, seconds) for stage in graph.STAGES)

    def build(title):
        seconds.clear()
        project.build()
        print(f"{title:<36}", *(f"{task} {seconds[task] * 1000:6.1f} ms " for task in TASKS))

    with tempfile.TemporaryDirectory() as folder:
        root = corpus.copy_python(corpus.django(), Path(folder))
        project = Project(root)
        build("first build")
        for title, (path, old, new) in EDITS.items():
            text = (root / path).read_text(encoding="utf-8")
            if old not in text:
                raise SystemExit(f"{path} does not hold {old!r}")
            (root / path).write_text(text.replace(old, new), encoding="utf-8")
            build(title)
        print(f"{project.workflows().total} workflows")


if __name__ == "__main__":
    main()
