"""The rules that every slice keeps, checked on the sample applications."""

import pytest
import yaml

from recon_tasks.slices.names import DOMAINS, INDEXES, NOTICE, slice_path
from tests.sandbox import Sandbox


@pytest.fixture(scope="module", params=["fastapi_shop", "django_library"])
def state(request, tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("slices")).copy_fixture(request.param)
    sandbox.build()
    return sandbox.state()


@pytest.fixture(scope="module")
def slices(state):
    folders = tuple(f"{domain}/{type}/" for type, domain in DOMAINS.items())
    return {path: yaml.safe_load(text) for path, text in state.items() if path.startswith(folders)}


def test_every_slice_has_the_shape_and_lies_where_its_id_says(state, slices):
    assert all(NOTICE.encode() in text.splitlines()[0] for text in state.values())
    assert {it["_slice"]["type"] for it in slices.values()} == set(DOMAINS)
    for path, it in slices.items():
        head = it["_slice"]
        assert list(it) == ["_slice", "element", "provenance"]
        assert " ".join(head) == "id domain type source_files references referenced_by tags"
        assert list(it["provenance"]) == ["file", "line", "end_line", "language", "extractor"]
        assert path == slice_path(head["type"], head["id"])
        assert head["source_files"] == [it["provenance"]["file"]]


def test_every_reference_has_its_back_reference(slices):
    def named(entry):
        return entry["domain"], entry["type"], entry["id"]

    heads = [it["_slice"] for it in slices.values()]
    forward = {(named(head), named(to)) for head in heads for to in head["references"]}
    assert forward == {(named(by), named(head)) for head in heads for by in head["referenced_by"]}
    assert {(source[1], target[1]) for source, target in forward} >= {
        *(("module", type) for type in ("module", "entity", "endpoint")),
        *(("workflow", type) for type in ("module", "entity", "endpoint")),
        ("entity", "entity"),
        ("entity", "module"),
        ("endpoint", "module"),
    }
    for entries in (head[key] for head in heads for key in ("references", "referenced_by")):
        assert list(map(named, entries)) == sorted(set(map(named, entries)))


def test_each_index_lists_exactly_the_slices_of_its_type(state, slices):
    for type, path in INDEXES.items():
        listed = [entry["slice"] for entry in yaml.safe_load(state[path])["entries"]]
        assert sorted(listed) == sorted(
            p for p, it in slices.items() if it["_slice"]["type"] == type
        )


def test_a_variable_is_named_without_its_value(sandbox):
    source = 'import os\nTOKEN: str = "s3cret"\nclass A:\n    key = os.getenv("KEY", "s3cret")'
    sandbox.write({"a.py": source}).build()
    text = b"".join(sandbox.state().values())
    assert b"TOKEN" in text
    assert b"env:KEY" in text
    assert b"s3cret" not in text


@pytest.mark.parametrize("line_numbers", ["true", "false"])
def test_text_that_looks_like_yaml_stays_text_in_a_module(sandbox, line_numbers):
    path = "{a}, #b.py"
    source = (
        'import os\nno: "[x]: y"\n@os.on\ndef null(a: int = {1: "#"}):\n'
        '    """- a: \\x1b *b"""\n    os.getenv("k: [v], #")\n    null().yes()\n'
    )
    sandbox.write({path: source, "recon.toml": f"line_numbers = {line_numbers}\n"}).build()
    document = yaml.safe_load(sandbox.state()[slice_path("module", path)])
    assert document["_slice"]["id"] == document["provenance"]["file"] == path
    assert document["_slice"]["source_files"] == [path]
    variable, function = document["element"]["symbols"]
    assert ("lines" in function) == (line_numbers == "true")
    assert (variable["name"], variable["type"]) == ("no", '"[x]: y"')
    assert (function["name"], function["signature"]) == ("null", '(a: int = {1: "#"})')
    assert function["docstring"] == "- a: \x1b *b"
    assert function["reads_env"] == ["env:k: [v], #"]
    assert f"{path}::null" in function["calls"]
    assert function["unresolved"] == {"calls": ["yes"]}
