"""Commands and tasks, under the names by which they are run."""

from contextlib import closing

from recon_tasks.config import Layout
from recon_tasks.store.graph.database import open_linked
from recon_tasks.store.graph.view import Graph


def entry_points(sandbox, kind):
    assert not sandbox.build().problems
    with closing(open_linked(Layout.of(str(sandbox.root)).store)) as store:
        return {it.name: it.target for _, it in Graph(store).entry_points() if it.kind == kind}


def test_click_commands_are_named_through_their_groups(sandbox):
    main = """
        import click
        from users import users
        @click.group()
        def cli(): ...
        @cli.command
        def show_all_command(): ...
        cli.add_command(users, name="people")
    """
    users = """
        from click import command, group
        @group()
        def users(): ...
        @users.command("new")
        def create(): ...
        @command()
        def alone(): ...
        class Bot:
            def command(self): ...
        @Bot().command()
        def chat(): ...
    """
    assert entry_points(sandbox.write({"main.py": main, "users.py": users}), "command") == {
        "show-all": "main.py::show_all_command",
        "people new": "users.py::create",
        "alone": "users.py::alone",
    }
    sandbox.replace("main.py", ', name="people"', "")
    assert "users new" in entry_points(sandbox, "command")
    sandbox.assert_equals_first_build()


def test_typer_commands(sandbox):
    main = """
        import typer, items
        app = typer.Typer()
        app.add_typer(items.app, name="items")
        def version(): ...
        app.command("about")(version)
        def single(): ...
        typer.run(single)
    """
    items = """
        from typer import Typer
        app = Typer()
        @app.callback()
        def options(): ...
        @app.command()
        def sell_all(): ...
    """
    assert entry_points(sandbox.write({"main.py": main, "items.py": items}), "command") == {
        "about": "main.py::version",
        "single": "main.py::single",
        "items sell-all": "items.py::sell_all",
    }


def test_the_commands_of_a_blueprint(sandbox):
    found = entry_points(sandbox.copy_fixture("flask_blog"), "command")
    assert found == {"posts count": "blog/posts.py::count_posts"}


def test_management_commands_are_found_by_their_place(sandbox):
    command = "class Command:\n    def handle(self): ...\n"
    paths = "app/management/commands/sync.py", "app/management/commands/_base.py", "app/other.py"
    found = entry_points(sandbox.write(dict.fromkeys(paths, command)), "management_command")
    assert found == {"sync": "app/management/commands/sync.py::Command.handle"}


def test_celery_tasks(sandbox):
    tasks = """
        import invoke
        from celery import shared_task
        from shop.queue import app
        @shared_task
        def mail(): ...
        @app.task(name="bill", bind=True)
        def charge(self): ...
        @invoke.task
        def build(): ...
    """
    queue = "import celery\napp = celery.Celery()\n"
    sandbox.write({"shop/__init__.py": "", "shop/queue.py": queue, "shop/tasks.py": tasks})
    assert entry_points(sandbox, "task") == {
        "shop.tasks.mail": "shop/tasks.py::mail",
        "bill": "shop/tasks.py::charge",
    }
