"""What a file defines and binds, gathered towards its declarations. Internal."""

from collections import defaultdict

from recon_tasks.languages.python.facts import ClassHeader, Definition, FunctionHeader, Import


class Member:
    """What has been seen of one name in a module, class or function, towards its `Symbol`."""

    __slots__ = ("annotation", "bound", "cls", "function", "on_instance", "stars", "written")

    def __init__(self) -> None:
        self.bound = 0
        self.function: FunctionHeader | None = None
        self.cls: ClassHeader | None = None
        self.annotation = 0
        self.written = ""
        self.on_instance: tuple[int, ...] = ()
        self.stars = -1  # how many star imports came before its last binding


class Outline:
    def __init__(self, module: Definition) -> None:
        self.definitions = {"": module}
        self.members: dict[str, Member] = defaultdict(Member)
        self.stars: list[Import] = []
        self.main_blocks: list[tuple[int, int]] = []
        self.assigned_elsewhere: list[tuple[str, int]] = []  # through `global`
        self.results: dict[str, list[int]] = {}  # what each unannotated function returns
        self.overloads: dict[str, list[FunctionHeader]] = {}
