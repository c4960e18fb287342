import json
import tomllib

import pytest

from recon_tasks import UsageError
from recon_tasks.cli import main

ALL = ["claude", "codex", "cursor", "gemini", "vscode"]


def files(sandbox):
    paths = (it for it in sandbox.root.rglob("*") if it.is_file())
    return {it.relative_to(sandbox.root).as_posix(): it.read_bytes() for it in paths}


def test_settings_are_printed_and_no_file_changes_unasked(sandbox, capsys):
    assert main(["init", "--agent", "claude,codex", "--root", str(sandbox.root)]) == 0
    printed = capsys.readouterr().out
    assert '"mcpServers"' in printed
    assert "[mcp_servers.recon]" in printed
    assert "add to AGENTS.md:" in printed
    assert files(sandbox) == {}


def test_writing_twice_changes_nothing_more(sandbox):
    report = sandbox.project.init(agents=ALL, write=True)
    first = files(sandbox)
    assert sorted(report.written) == sorted(first)
    assert json.loads(first[".vscode/mcp.json"])["servers"]["recon"]["args"][0] == "mcp"
    assert first["AGENTS.md"].count(b"## ") == 1
    assert str(sandbox.root).encode() not in b"".join(first.values())
    assert sandbox.project.init(agents=ALL, write=True).written == ()
    assert files(sandbox) == first


def test_what_the_files_hold_is_kept(sandbox):
    settings = {"theme": "sömbre \ud800", "mcpServers": {"db": {"command": "db"}}}
    before = {
        ".gemini/settings.json": b"\xef\xbb\xbf" + json.dumps(settings, indent="\t").encode(),
        ".codex/config.toml": b"# ours\r\n[mcp_servers.db]\r\ncommand = 'db'",
        ".mcp.json": b'{"mcpServers": {"recon": {"command": "/opt/recon"}}}',
        "AGENTS.md": b"Be brief.",
    }
    sandbox.write(before).project.init(agents=["claude", "codex", "gemini"], write=True)
    after = files(sandbox)
    settings["mcpServers"]["recon"] = {"command": "recon", "args": ["mcp"]}
    assert json.loads(after[".gemini/settings.json"]) == settings
    assert after[".gemini/settings.json"].startswith(b'\xef\xbb\xbf{\n\t"theme"')
    assert after[".codex/config.toml"].startswith(before[".codex/config.toml"] + b"\r\n\r\n[")
    servers = tomllib.loads(after[".codex/config.toml"].decode())["mcp_servers"]
    assert servers == settings["mcpServers"]
    assert after[".mcp.json"] == before[".mcp.json"]
    assert after["AGENTS.md"].startswith(b"Be brief.\n\n## ")


@pytest.mark.parametrize(
    ("agent", "file", "content"),
    [
        ("vscode", ".vscode/mcp.json", b'{\n  // ours\n  "servers": {}\n}'),
        ("claude", ".mcp.json", b"[]"),
        ("claude", ".mcp.json", b'{"mcpServers": null}'),
        ("claude", "CLAUDE.md", b"caf\xe9"),
        ("codex", ".codex/config.toml", b"mcp_servers = {}"),
        ("codex", ".codex/config.toml", b"[broken"),
    ],
)
def test_a_file_that_could_lose_something_is_left(sandbox, agent, file, content):
    report = sandbox.write({file: content}).project.init(agents=agent, write=True)
    assert files(sandbox)[file] == content
    assert file not in report.written
    assert any(it.startswith(f"left {file}, which") for it in report.messages)


def test_a_link_is_followed_only_within_the_project(sandbox, tmp_path):
    sandbox.write({"AGENTS.md": "Be brief.\n"})
    (tmp_path / "elsewhere").mkdir()
    (sandbox.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (sandbox.root / ".codex").symlink_to(tmp_path / "elsewhere")
    sandbox.project.init(agents=["claude", "codex"], write=True)
    assert (sandbox.root / "CLAUDE.md").is_symlink()
    assert files(sandbox)["AGENTS.md"].count(b"## ") == 1
    assert list((tmp_path / "elsewhere").iterdir()) == []


@pytest.mark.parametrize("agents", [[], ["claude", "clod"]])
def test_a_missing_or_unknown_agent_writes_nothing(sandbox, agents):
    with pytest.raises(UsageError, match="claude, codex"):
        sandbox.project.init(agents=agents, write=True)
    assert files(sandbox) == {}
