import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from recon_tasks.slices import writer
from recon_tasks.slices.writer import Inline, to_yaml

HOSTILE = [
    *("", " ", "no", "Off", "y", "null", "~", "=", "<<", "1.0", "0o7", "1e3", ".inf", "12:30"),
    *("2024-01-01", "- a", "a: b", "a #b", "&a", "*a", "!!python/object:os.system", "|", ">", "%"),
    *("---", "...", "{a}", "[a]", "a, b", "?", "a?b", "a::b", "'", '"', "\\", "@a", "`a`", " a "),
    *("a\nb", "a\r\nb", "\t", "\0", "\x1b[2J", "\x85", "\u2028", "\ufeff", "\U0001f600", "模型"),
    "long " * 100,
]


def document(text):
    return {"value": text, "list": [text], "flow": (text, text), "inline": [Inline(id=text)]}


def assert_round_trips(text):
    content = to_yaml(document(text))
    expected = {"value": text, "list": [text], "flow": [text, text], "inline": [{"id": text}]}
    assert yaml.safe_load(content) == expected
    assert len(content.decode().splitlines()) == 7  # one entry a line


def test_hostile_text_is_read_back_as_it_was():
    for text in HOSTILE:
        assert_round_trips(text)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(HOSTILE), max_size=3).map("".join))
def test_any_text_is_read_back_as_it_was(text):
    assert_round_trips(text)


@pytest.mark.skipif(not yaml.__with_libyaml__, reason="this PyYAML has only one emitter")
def test_the_bytes_are_the_same_without_libyaml(monkeypatch):
    fast = [to_yaml(document(text)) for text in HOSTILE]
    monkeypatch.setattr(writer, "_DUMPER", yaml.BaseDumper)
    assert [to_yaml(document(text)) for text in HOSTILE] == fast
