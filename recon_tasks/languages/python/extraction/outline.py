"""What a file defines and binds, gathered towards its declarations. Internal."""

from collections import defaultdict

from msgspec import Struct

from recon_tasks.languages.python.facts import ClassHeader, Definition, FunctionHeader, Import


class Member(Struct):
    """What has been seen of one name in a module, class or function, towards its `Symbol`."""

    bound: int = 0
    function: FunctionHeader | None = None
    cls: ClassHeader | None = None
    annotation: int = 0
    written: str = ""
    on_instance: tuple[int, ...] = ()
    stars: int = -1  # how many star imports came before its last binding


class Outline:
    def __init__(self, module: Definition) -> None:
        self.definitions = {"": module}
        self.members: dict[str, Member] = defaultdict(Member)
        self.stars: list[Import] = []
        self.main_blocks: list[tuple[int, int]] = []
        self.assigned_elsewhere: list[tuple[str, int]] = []  # through `global`
        self.results: dict[str, list[int]] = {}  # what each unannotated function returns
        self.overloads: dict[str, list[FunctionHeader]] = {}
