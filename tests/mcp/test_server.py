"""`recon mcp` as a process, driven by the SDK's own client."""

import asyncio
import json
import sys
import threading

import pytest
from mcp import Client, StdioServerParameters

from recon_tasks.cli import main
from recon_tasks.mcp.calls import Calls
from recon_tasks.mcp.server import MOST_CHARACTERS, server_of

FILES = {
    "lib.py": 'def greet():\n    """Say hello."""\n',
    "app.py": "from lib import greet\n\ndef run():\n    greet()\n",
    "test_app.py": "from app import run\n\ndef test_run():\n    run()\n",
}


def converse(server, script, **options):
    async def talk():
        async with Client(server, read_timeout_seconds=120, **options) as client:

            async def call(tool, *, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == fails, result
                return result.content[0].text

            await script(client, call)

    asyncio.run(talk())


def process_for(sandbox):
    arguments = ["-m", "recon_tasks", "mcp", "--root", str(sandbox.root)]
    return StdioServerParameters(command=sys.executable, args=arguments)


def test_the_settings_that_init_writes_start_the_server(sandbox):
    sandbox.write(FILES).project.init(agents="claude", write=True)
    server = json.loads((sandbox.root / ".mcp.json").read_bytes())["mcpServers"]["recon"]
    arguments = ["-m", "recon_tasks", *server["args"]]

    async def script(client, call):
        assert "app.py:4  run" in await call("neighbours", target="greet")
        assert "test_run" in await call("impact", targets=["greet"], tests=True)

    converse(
        StdioServerParameters(command=sys.executable, args=arguments, cwd=sandbox.root), script
    )


def test_answers_follow_edits_rebuilds_and_clean(sandbox):
    sandbox.write(FILES).commit()

    async def script(client, call):
        assert "app.py:4  run" in await call("neighbours", target="greet")
        assert not (sandbox.root / ".ste/state").exists()

        sandbox.write({"more.py": "from lib import greet\n\ndef wave():\n    greet()\n"})
        assert "more.py:4  wave" in await call("neighbours", target="greet")

        sandbox.replace("lib.py", "Say hello.", "Bid welcome.")
        sandbox.build(full=True)
        assert "lib.py:1  greet()" in await call("search", query="welcome")
        assert await call("impact", since="HEAD", tests=True) == "no test is reached"
        sandbox.replace("lib.py", "greet()", "greet(*names)")
        assert await call("impact", since="HEAD", tests=True) == "test_app.py::test_run"

        sandbox.project.clean()
        sandbox.delete("more.py")
        answers = await asyncio.gather(*(call("show", target="greet") for _ in range(4)))
        assert all("Bid welcome." in it and "wave" not in it for it in answers)

        sandbox.write({"recon.toml": "colour = 1\n"})
        assert "unknown setting" in await call("show", target="greet", fails=True)
        sandbox.delete("recon.toml")
        assert "calls lib.py:1" in await call("path", source="test_run", target="greet")

    converse(process_for(sandbox), script)


def test_a_client_of_the_older_handshake_is_served(sandbox):
    async def script(client, call):
        assert "Say hello." in await call("context", task="say hello")

    converse(process_for(sandbox.write(FILES)), script, mode="legacy")


def test_every_tool_is_described_and_answers(sandbox):
    rule = '[[rules]]\nname = "apart"\nfrom = ["app.py"]\nforbid = ["lib.py"]\n'
    sandbox.write(FILES | {"recon.toml": rule})
    needed = {"query": "greet", "task": "greet", "source": "run", "target": "greet"}

    async def script(client, call):
        tools = (await client.list_tools()).tools
        assert {"search", "show", "impact", "context", "overview"} <= {it.name for it in tools}
        for tool in tools:
            schema = tool.input_schema
            assert tool.description and tool.annotations.read_only_hint
            assert all(it["description"] for it in schema["properties"].values())
            arguments = {name: needed[name] for name in schema.get("required", ())}
            extra = {"targets": ["greet"]} if tool.name == "impact" else {}
            assert await call(tool.name, **arguments, **extra)
        assert "app.py:1  lib.py is forbidden" in await call("rules")
        sandbox.write({"lib.py": "def greet(): ...\ndef spare(): ...\n"})
        assert "unused (1):\n  lib.py:2  spare" in await call("unused")

    converse(server_of(sandbox.project), script)


def test_a_bad_argument_is_a_tool_error_and_the_server_goes_on(sandbox):
    sandbox.write(FILES)

    async def script(client, call):
        assert "lib.py::greet" in await call("show", target="gret", fails=True)
        assert "target" in await call("show", fails=True)
        assert "unknown kind" in await call("search", query="x", kind=["klass"], fails=True)
        assert "budget" in await call("context", task="x", budget=10**9, fails=True)
        assert "direction" in await call("neighbours", target="run", direction="up", fails=True)
        assert "greet" in await call("search", query="hello")

    converse(server_of(sandbox.project), script)


def test_only_sources_are_read(sandbox, tmp_path):
    secret = "def hidden():\n    return 'swordfish'\n"
    (tmp_path / "outside.py").write_text(secret)
    sandbox.write({**FILES, ".gitignore": "local.py\n", "local.py": secret, ".env": secret})
    (sandbox.root / "link.py").symlink_to(tmp_path / "outside.py")

    async def script(client, call):
        for path in ("../outside.py", str(tmp_path / "outside.py"), "link.py", "local.py", ".env"):
            for target in (path, f"{path}:2", f"{path}::hidden"):
                assert "swordfish" not in await call("show", target=target, fails=True)
        assert "swordfish" not in await call("context", task="hidden")

    converse(server_of(sandbox.project), script)


def test_answers_are_bounded(sandbox):
    sandbox.write({"big.py": "def f():\n" + "    pass\n" * 9000})

    async def script(client, call):
        text = await call("show", target="f", full=True)
        assert len(text) <= MOST_CHARACTERS
        assert text.endswith("more lines; ask a narrower question")

    converse(server_of(sandbox.project), script)


@pytest.mark.parametrize("missing", ["mcp.server", "mcp.server.mcpserver.exceptions"])
def test_without_the_extra_the_message_says_how_to_get_it(sandbox, monkeypatch, capsys, missing):
    monkeypatch.delitem(sys.modules, "recon_tasks.mcp.server")
    monkeypatch.setitem(sys.modules, missing, None)
    assert main(["mcp", "--root", str(sandbox.root)]) == 2
    assert "recon-tasks[mcp]" in capsys.readouterr().err


def test_an_unknown_argument_is_named(sandbox):
    async def script(client, call):
        text = await call("neighbours", target="greet", dept=3, fails=True)
        assert "no argument `dept`" in text and "depth" in text
        assert "it takes none" in await call("overview", call=1, fails=True)

    converse(server_of(sandbox.write(FILES).project), script)


def test_advice_is_in_terms_of_tools(sandbox):
    sandbox.write({f"m{n}.py": "def twin(): ...\n" for n in range(22)})

    async def script(client, call):
        for advice, text in {
            'since="HEAD"': await call("impact", fails=True),
            "the tool `search` with": await call("show", target="qqqqqq", fails=True),
            "2 more; the tool `search`": await call("show", target="twin", fails=True),
        }.items():
            assert advice in text and "--" not in text and "recon " not in text

    converse(server_of(sandbox.project), script)


def test_a_first_build_reports_progress(sandbox):
    reports = []

    async def hear(progress, total, message):
        reports.append((progress, message))

    async def script(client, call):
        await client.call_tool("show", {"target": "greet"}, progress_callback=hear)

    converse(process_for(sandbox.write(FILES)), script)
    numbers, messages = zip(*reports, strict=True)
    assert list(numbers) == sorted(set(numbers))
    assert {it.partition(":")[0] for it in messages} == {"parsing files", "linking files"}


def test_a_cancelled_build_stops_and_the_next_call_finishes_it(sandbox, monkeypatch):
    cancelled, stages, report = threading.Event(), [], Calls.progress

    def held(self, stage, done, total):
        report(self, stage, done, total)
        stages.append(stage)
        for _ in range(0 if cancelled.is_set() else 2000):
            try:
                report(self, stage, done, total)
            except BaseException:
                cancelled.set()
                raise
            cancelled.wait(0.01)

    monkeypatch.setattr(Calls, "progress", held)

    async def script(client, call):
        async def cancel(*_):
            first.cancel()

        asking = client.call_tool("show", {"target": "greet"}, progress_callback=cancel)
        first = asyncio.ensure_future(asking)
        assert await asyncio.to_thread(cancelled.wait, 20)
        assert stages == ["extract"]
        assert "app.py:4  run" in await call("neighbours", target="greet")

    # This mode sends messages, as a process would; the default calls the server directly.
    converse(server_of(sandbox.write(FILES).project), script, mode="legacy")
    sandbox.build()
    sandbox.assert_equals_first_build()


def test_one_of_several_worktrees_is_named(sandbox, tmp_path_factory):
    sandbox.write(FILES).commit()
    other = tmp_path_factory.mktemp("other") / "tree"

    async def script(client, call):
        assert "worktree" not in await call("show", target="greet")
        sandbox.git("worktree", "add", str(other))
        assert (await call("show", target="greet")).startswith(f"worktree: {sandbox.root}\n")

    converse(server_of(sandbox.project), script)
