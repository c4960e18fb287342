import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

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
    assert yaml.load(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) == expected
    assert len(content.decode().splitlines()) == 7  # one entry a line


def test_hostile_text_is_read_back_as_it_was():
    for text in HOSTILE:
        assert_round_trips(text)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(HOSTILE), max_size=3).map("".join))
def test_any_text_is_read_back_as_it_was(text):
    assert_round_trips(text)


def test_quotes_stand_only_where_a_reader_needs_them():
    content = to_yaml(document("app/api.py::User.save") | {"empty": [], "none": None}).decode()
    assert content.splitlines()[1:] == [
        "value: app/api.py::User.save",
        "list:",
        "- app/api.py::User.save",
        "flow: ['app/api.py::User.save', 'app/api.py::User.save']",
        "inline:",
        "- {id: 'app/api.py::User.save'}",
        "empty: []",
        "none: null",
    ]
