"""A program written against the release keeps working: nothing that it may use has changed."""

from pathlib import Path

import pytest

pytest.importorskip("mcp")

from tests.release import surface

RELEASED = Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines()


def test_the_released_surface_is_still_there():
    facts = surface.facts()
    facts |= {fact.rpartition(": ")[0] for fact in facts}  # a key that was null may have a value
    assert [fact for fact in RELEASED if fact not in facts] == []


def test_the_record_holds_the_json_of_every_released_command_that_ends():
    commands = {fact.split()[1] for fact in RELEASED if fact.startswith("recon ")}
    answered = {fact.split()[1] for fact in RELEASED if " gives " in fact}
    assert commands - answered == {"watch", "mcp"}
