"""Record what the real frameworks report for `fixtures/servers`. It needs `node` and `npm`.

    python -m benchmarks.servers [NAME ...]

Each answer is written to `fixtures/servers/NAME.json`, where the tests compare recon's with it.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks import corpus

FIXTURES = Path(__file__).parents[1] / "fixtures" / "servers"
PACKAGES = (
    "@fastify/autoload@6.5.0", "@nestjs/common@11.2.14", "@nestjs/core@11.2.14",
    "@nestjs/platform-express@11.2.14",
    "@prisma/prisma-schema-wasm@8.1.0-2.59be4fda12412a79eeb9c2ae727b6aa723593323",
    "fastify@5.12.10", "fastify-plugin@6.0.1", "hono@4.13.28", "next@15.5.31", "react@19.3.1",
    "react-dom@19.3.1", "reflect-metadata@0.2.2", "rxjs@7.8.2", "typeorm@0.3.31",
    "typescript@5.9.3",
)  # fmt: skip

_ORACLE = Path(__file__).with_name("servers_oracle.cjs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", metavar="NAME")
    names = parser.parse_args().names or [it.name for it in FIXTURES.iterdir() if it.is_dir()]
    home = corpus.FOLDER / "servers"
    if not (home / "node_modules").exists():
        install = ["npm", "install", "--ignore-scripts", "--legacy-peer-deps", "--prefix", home]
        subprocess.run([*install, *PACKAGES], check=True)
    for name in names:
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            folder = shutil.copytree(FIXTURES / name, Path(scratch, name))
            answer = subprocess.check_output(["node", _ORACLE, name], cwd=folder)
        (FIXTURES / f"{name}.json").write_bytes(answer)


if __name__ == "__main__":
    main()
