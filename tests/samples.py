"""The small project that the engine's tests edit and damage."""

APP = {
    "app/__init__.py": "from app.models import User\n",
    "app/models.py": """
        class User:
            def save(self): ...
    """,
    "app/api.py": """
        from app import User

        def create():
            return User()
    """,
    "tool.py": "def main(): ...\n",
}

API_SLICE = ".ste/state/graph/module/app/api.py.yaml"


def edit(sandbox):
    """Add, modify and delete a source, with effects on the others."""
    sandbox.replace("app/models.py", "class User", "class Person")
    sandbox.write({"app/jobs.py": "from app.api import create\n\ncreate()\n"})
    sandbox.delete("tool.py")


def assert_current(sandbox):
    sandbox.assert_equals_first_build()
    report = sandbox.build()
    assert (report.mode, report.reason, report.tasks) == ("none", "up_to_date", {})


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }
