import re
import unicodedata

from recon_tasks.slices.names import NOTICE, format_of, slice_path

IDS = [
    *("a.py", "A.py", "a.PY", "Pkg/a.py", "pkg/a.py", "a.py.yaml/b.py", "index.py"),
    *("con.py", "CON.py", "aux/x.py", "com1.py", "nul", "x./y.py", "x /y.py", ".hidden/a.py"),
    *("a b.py", "a_b.py", "a:b.py", "a*b.py", "a?b.py", 'a"b.py', "a\\b.py", "a\nb.py", "a|b.py"),
    *("caf\u00e9.py", "cafe\u0301.py", "CAF\u00c9.py", "模型.py", "模" * 80 + ".py", "한" * 80),
    *("x" * 250 + ".py", "x" * 251 + ".py", "folder/" * 300 + "a.py", "folder/" * 301 + "a.py"),
    *(
        "m.py::User",
        "m.py.User",
        "m.py::user",
        "m.py::GET /a/b",
        "m.py::GET /a_b",
        "m.py::GET /../../x",
    ),
    *("m.py::..", "m.py::GET /<int:id>", "m.py::GET /" + "é" * 400),
]


def test_ordinary_names_are_kept():
    assert slice_path("module", "app/api.py") == "graph/module/app/api.py.yaml"
    entity = slice_path("entity", "app/models.py::User")
    assert re.fullmatch(r"data/entity/app/models\.py\.User~[0-9a-f]{8}\.yaml", entity)


def test_no_two_collide_on_a_disk_that_ignores_case_and_accent_forms():
    paths = {unicodedata.normalize("NFD", slice_path("module", id)).casefold() for id in IDS}
    assert len(paths) == len(IDS)
    assert not [(a, b) for a in paths for b in paths if b.startswith(f"{a}/")]


def test_every_name_is_legal_on_windows_and_short_enough():
    for path in (slice_path("endpoint", id) for id in IDS):
        assert len(path.encode()) < 900
        for name in path.split("/"):
            assert 0 < len(name.encode()) < 255
            assert len(unicodedata.normalize("NFD", name)) < 255  # as HFS+ counts
            assert not re.search(r'[<>:"\\|?*\x00-\x1f]|[. ]$|^\.', name), name
            assert not re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name, re.IGNORECASE), name


def test_a_header_is_known_in_yaml_in_markdown_and_after_a_conflict_marker():
    for start in (f"# {NOTICE}", f"<!-- {NOTICE} -->", f"<<<<<<< HEAD\n# {NOTICE}"):
        assert format_of(start.encode()) == 1
    assert format_of(f"# My notes\n# {NOTICE}".encode()) is None
