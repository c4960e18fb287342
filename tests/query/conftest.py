"""One small project that the read-only tests share, and the command run in process."""

import pytest

from recon_tasks.cli import main
from tests.sandbox import Sandbox

ZOO = {
    "README.md": """
        # Zoo
        ## Feeding times
        Animals get their meals at noon.
        """,
    ".gitignore": "generated/\n",
    "generated/client.py": "def fetch(): ...\n",
    "notes.txt": "not code\n",
    "broken.py": "def fine(): ...\n\n)))) lost_in_the_wreck = (((\n",
    "zoo/__init__.py": "from zoo.animals import Dog as Hound\n",
    "zoo/animals.py": '''
        """The animals."""

        import functools
        import os


        class Animal:
            """Anything that lives here."""

            legs = 4

            def __init__(self, name):
                self._name = name

            def speak(self):
                return "..."

            def greet(self):
                return self.speak()

            @property
            def name(self):
                return self._name

            @name.setter
            def name(self, value):
                self._name = value.strip()


        class Dog(Animal):
            def speak(self):
                return super().speak() + bark()


        class Puppy(Dog):
            pass


        class Cat(Animal):
            def speak(self):
                return "meow"


        @functools.lru_cache(
            maxsize=1,
        )
        def bark():
            """Make the noise of a dog."""
            return os.environ["BARK"]
        ''',
    "zoo/keeper.py": """
        from zoo.animals import Animal, Puppy


        def adopt():
            return Puppy("rex")


        def call(animal: Animal):
            return animal.speak()


        def poke(thing):
            return thing.speak()


        def tour():
            return call(adopt())


        def countdown(n):
            return n and countdown(n - 1)
        """,
    "tests/test_zoo.py": """
        from zoo.keeper import adopt, tour


        def test_tour():
            assert tour()


        def test_adopt():
            assert adopt()
        """,
}


@pytest.fixture(scope="session")
def zoo(tmp_path_factory):
    """Leave it unchanged."""
    sandbox = Sandbox(tmp_path_factory.mktemp("zoo")).write(ZOO)
    sandbox.build()
    return sandbox


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """Leave it unchanged."""
    return Sandbox(tmp_path_factory.mktemp("shop")).copy_fixture("fastapi_shop")


@pytest.fixture
def ask(capsys, monkeypatch):
    """Run a command in a folder, check its exit code, and give what it printed."""

    def run(folder, *arguments, code=0):
        monkeypatch.chdir(folder.root if isinstance(folder, Sandbox) else folder)
        returned = main(arguments)
        printed = capsys.readouterr()
        assert returned == code, printed
        return printed.out + printed.err if code else printed.out

    return run
