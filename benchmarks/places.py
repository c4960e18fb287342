"""Generated projects that have very much of one thing in one place."""

from collections.abc import Callable

Files = dict[str, str]
"""Everything rests on `base` or `Base`, in the file named `hub`."""


def functions_in_a_file(count: int) -> Files:
    functions = (f"def f{n + 1}(x):\n    return f{n}(x) + base()\n" for n in range(count))
    return {"hub.py": "def base(): ...\ndef f0(x): ...\n" + "".join(functions)}


def files_in_a_folder(count: int) -> Files:
    text = "from .m{0} import f{0}\ndef f{1}():\n    f{0}()\n"
    files = {f"pkg/m{n + 1}.py": text.format(n, n + 1) for n in range(count)}
    first = {"pkg/m0.py": "from hub import base as f0\n", "pkg/__init__.py": ""}
    return files | first | {"hub.py": "def base(): ...\n"}


def importers_of_a_module(count: int) -> Files:
    text = "from hub import base\ndef use():\n    base()\n"
    return {f"p{n // 50}/m{n}.py": text for n in range(count)} | {"hub.py": "def base(): ...\n"}


def depth_of_a_class_chain(count: int) -> Files:
    text = (
        "from c{0} import C{0}\nclass C{1}(C{0}):\n"
        "    def run(self):\n        super().run()\n        self.base()\n"
    )
    files = {f"c{n + 1}.py": text.format(n, n + 1) for n in range(count)}
    hub = "class C0:\n    def base(self): ...\n    def run(self): ...\n"
    return files | {"c0.py": "from hub import C0\n", "hub.py": hub}


def receivers_of_a_signal(count: int) -> Files:
    """With as many senders, so that there are `count` squared joined steps."""
    hub = "from django.dispatch import Signal\nbase = Signal()\n"
    text = (
        "from django.dispatch import receiver\nfrom hub import base\n"
        "@receiver(base)\ndef hear(sender): ...\ndef tell():\n    base.send(None)\n"
    )
    return {f"p{n // 50}/m{n}.py": text for n in range(count)} | {"hub.py": hub}


def callers_that_pass_a_callback(count: int) -> Files:
    text = "from hub import base\ndef work(): ...\ndef use():\n    base(work)\n"
    hub = "def base(callback):\n    callback()\n"
    return {f"p{n // 50}/m{n}.py": text for n in range(count)} | {"hub.py": hub}


def routes_and_their_requests(count: int) -> Files:
    hub = "from fastapi import FastAPI\nbase = FastAPI()\n"
    route = "from hub import base\n@base.get('/items{0}/{{id}}')\ndef read(id: int): ...\n"
    request = "export const read = (id: number) => fetch(`/items{0}/${{id}}`);\n"
    files = {f"p{n // 50}/m{n}.py": route.format(n) for n in range(count)}
    files |= {f"web/p{n // 50}/m{n}.ts": request.format(n) for n in range(count)}
    return files | {"hub.py": hub}


def implementations_in_go(count: int) -> Files:
    hub = "package hub\ntype Job interface{ Base() }\nfunc Run(job Job) { job.Base() }\n"
    text = (
        'package p{0}\nimport "example.com/m/hub"\ntype T{1} struct{{}}\n'
        "func (T{1}) Base() {{}}\nfunc Use{1}() {{ hub.Run(T{1}{{}}) }}\n"
    )
    files = {f"p{n // 50}/m{n}.go": text.format(n // 50, n) for n in range(count)}
    return files | {"go.mod": "module example.com/m\n", "hub/hub.go": hub}


def implementations_in_java(count: int) -> Files:
    text = (
        "package p{0};\nimport hub.Hub;\n"
        "class T{1} implements Hub {{ public void base() {{}} void use(Hub it) {{ it.base(); }} }}"
    )
    files = {f"p{n // 50}/T{n}.java": text.format(n // 50, n) for n in range(count)}
    return files | {"hub/Hub.java": "package hub;\npublic interface Hub { void base(); }\n"}


PLACES: dict[Callable[[int], Files], int] = {
    functions_in_a_file: 3000,
    files_in_a_folder: 1000,
    importers_of_a_module: 1000,
    depth_of_a_class_chain: 200,
    receivers_of_a_signal: 300,
    callers_that_pass_a_callback: 300,
    routes_and_their_requests: 300,
    implementations_in_go: 300,
    implementations_in_java: 300,
}
