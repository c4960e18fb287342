"""`recon mcp` as a process, driven by the SDK's own client."""

import asyncio
import sys

import pytest
from mcp import Client, StdioServerParameters

from recon_tasks.cli import main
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
    sandbox.write(FILES)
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
