"""Compare recon's endpoints and entities with the frameworks' own, on large published applications.

    python -m benchmarks.frameworks [--differences] [NAME ...]

Each application is installed once, in an environment of its own, and imported only to read its
routes and models. Indico's installation compiles `psycopg2`, which needs PostgreSQL's headers.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus
from recon_tasks import Project
from recon_tasks.query.export import plain
from tests.languages.python.frameworks.comparison import DJANGO, compare, reflect


class Application(NamedTuple):
    version: str
    kind: str
    code: str


APPLICATIONS = {
    "prefect": Application(
        "3.9.8",
        "asgi",
        "from prefect.server.api.server import create_api_app\n"
        "from starlette.routing import Mount, Router\n"
        "app = Router([Mount('/api', create_api_app())])",
    ),
    "indico": Application(
        "3.3.14",
        "flask",
        "from indico.web.flask import app as made\n"
        "made.check_db = lambda: None\n"
        "options = dict(BASE_URL='http://example.invalid', SECRET_KEY='x' * 32)\n"
        "app = made.make_app(testing=True, config_override=options | {'ROUTE_OLD_URLS': True})",
    ),
    "pretix": Application("2026.8.0", "django", DJANGO),
}


def installed(name: str, version: str) -> tuple[Path, Path]:
    """The Python of the application's environment, and the folder that holds its package."""
    folder = corpus.FOLDER / f"env-{name}-{version}"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not any(folder.rglob(f"{name}-{version}.dist-info")):
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        install = "-m", "pip", "install", "--quiet", "--ignore-requires-python"
        subprocess.run([python, *install, f"{name}=={version}"], check=True)
    return python, next(folder.rglob(f"{name}-{version}.dist-info")).parent


def measure(name: str, application: Application) -> dict[str, tuple[set, set]]:
    answer = corpus.FOLDER / f"{name}-{application.version}-reflected.json"
    python, packages = installed(name, application.version)
    with tempfile.TemporaryDirectory() as scratch:
        if not answer.exists():
            env = {
                "DJANGO_SETTINGS_MODULE": "pretix.settings",
                "DATA_DIR": scratch,
                "PREFECT_HOME": scratch,
                "DO_NOT_TRACK": "1",
            }
            where = {"python": python, "env": env, "cwd": scratch}
            real = reflect(packages / name, application.kind, application.code, **where)
            answer.write_text(json.dumps(real))
        root = Path(scratch, "project")
        corpus.copy_python(packages / name, root / name)
        project = Project(root)
        for problem in project.build().problems:
            print(problem, file=sys.stderr)
        return compare(plain(project.export()), json.loads(answer.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(APPLICATIONS))
    parser.add_argument("--differences", action="store_true", help="list each one")
    options = parser.parse_args()
    for name in options.names or APPLICATIONS:
        print(f"{name} {APPLICATIONS[name].version}")
        for aspect, (ours, theirs) in measure(name, APPLICATIONS[name]).items():
            if theirs:
                equal, other = len(ours & theirs), len(ours - theirs)
                print(f"  {aspect:<11}{equal:>6} of {len(theirs):<6}found, {other} other")
            if options.differences:
                for label, facts in (("missed", theirs - ours), ("other", ours - theirs)):
                    for fact in sorted(facts, key=str):
                        print(f"    {label} {aspect}:", *fact)


if __name__ == "__main__":
    main()
