import msgspec
import pytest

from recon_tasks.languages.markdown import Markdown
from recon_tasks.languages.markdown.sections import MAX_TEXT

GUIDE = """\
---
title: not a heading
---
Opening words.

# Guide #

Read [this](x.md).

## Install `recon`

```sh
# not a heading
```

Usage
-----
Run it.

# Usage

"""


def nodes(text):
    content = text if isinstance(text, bytes) else text.encode()
    body = msgspec.msgpack.encode(Markdown().extract(content, "markdown").body)
    return Markdown().link("docs/a.md", msgspec.msgpack.decode(body), None).nodes


def test_sections_nest_and_keep_their_own_text():
    assert [(n.id, n.kind, n.name, n.line, n.end_line, n.parent) for n in nodes(GUIDE)] == [
        ("docs/a.md", "document", "a.md", 1, 20, None),
        ("docs/a.md::guide", "section", "Guide", 6, 18, "docs/a.md"),
        ("docs/a.md::install-recon", "section", "Install `recon`", 10, 14, "docs/a.md::guide"),
        ("docs/a.md::usage", "section", "Usage", 16, 18, "docs/a.md::guide"),
        ("docs/a.md::usage-1", "section", "Usage", 20, 20, "docs/a.md"),
    ]
    assert [n.docstring for n in nodes(GUIDE)[:2]] == ["Opening words.", "Read [this](x.md)."]


def test_line_ends_and_a_bom_change_nothing():
    assert nodes(b"\xef\xbb\xbf" + GUIDE.replace("\n", "\r\n").encode()) == nodes(GUIDE)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "#hashtag",
        "    # indented code",
        "text\n\n---",
        "- item\n---",
        "| a |\n---",
        "<!--\n# hidden\n-->",
        "````\n```\n# inside\n````",
        "~~~\n# never closed",
    ],
)
def test_what_is_not_a_heading(text):
    assert [(n.kind, n.line) for n in nodes(text)] == [("document", 1)]


def test_ids_are_unique_and_text_is_capped():
    found = nodes("# a\n# a-1\n# a\n# ?\n#\n# C#\n" + "word " * 2000)
    slugs = [n.id.partition("::")[2] for n in found[1:]]
    assert slugs == ["a", "a-1", "a-2", "section", "section-1", "c"]
    assert (found[-1].name, len(found[-1].docstring)) == ("C#", MAX_TEXT)
