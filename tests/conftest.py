import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.casefile", "tests.sandbox")

from tests import casefile  # noqa: E402
from tests.sandbox import Sandbox  # noqa: E402


@pytest.fixture
def sandbox(tmp_path):
    return Sandbox(tmp_path / "project")


def pytest_collect_file(parent, file_path):
    return CaseFile.from_parent(parent, path=file_path) if file_path.suffix == ".case" else None


class CaseFile(pytest.File):
    def collect(self):
        for case in casefile.parse(self.path.read_text(encoding="utf-8")):
            yield CaseItem.from_parent(self, name=case.name, case=case)


class CaseItem(pytest.Item):
    def __init__(self, *, case, **arguments):
        super().__init__(**arguments)
        self.case = case

    def runtest(self):
        with tempfile.TemporaryDirectory() as folder:
            casefile.run(self.case, Sandbox(Path(folder, "project")))

    def repr_failure(self, excinfo, style=None):
        if isinstance(excinfo.value, AssertionError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, "short")

    def reportinfo(self):
        return self.path, self.case.line - 1, self.name
