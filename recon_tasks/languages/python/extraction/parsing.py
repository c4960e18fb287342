"""Parsing, past the grammar's gaps and the user's errors. Internal.

Few files have either, so the code for them is imported late.
"""

import re

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import errors, problems
from recon_tasks.languages.python.extraction.syntax import GRAMMAR
from recon_tasks.languages.python.extraction.text import Text

MAX_RUN = 32
"""A run of more comment lines than this is parsed as one line."""

_LINE, _FURTHER_LINE = rb"#[^\n]*+", rb"(?:\n(?:\s|\\\n)*+#[^\n]*+)"
_ANY_RUN = rb"%s%s*+" % (_LINE, _FURTHER_LINE)  # which is far quicker to search for
_LONG_RUN = rb"\n[ \t\f]*+%s%s{%d,}+" % (_LINE, _FURTHER_LINE, MAX_RUN)


def parse(content: bytes) -> tuple[Text, Node, list[tuple[int, str]]]:
    """The text that was read, its tree, and the syntax errors that are the user's."""
    root = _tree(content)
    if not root.has_error:
        return Text(content), root, []
    from recon_tasks.languages.python.extraction.repair import repair

    content, lines = repair(content, lambda statement: not _tree(statement).has_error)
    text, root = Text(content), _tree(content) if lines else root
    lines += map(text.line, errors(root, innermost=True))
    return text, root, problems(lines, "syntax error")


def _tree(content: bytes) -> Node:
    if content.count(b"#") > MAX_RUN and any(
        run.count(b"\n") >= MAX_RUN for run in re.findall(_ANY_RUN, content)
    ):
        content = _join_comments(content)
    root = GRAMMAR.parse(content)
    if not root.has_error:
        return root
    from recon_tasks.languages.python.extraction.gaps import bridge_gaps

    bridged = bridge_gaps(content)
    return root if bridged == content else GRAMMAR.parse(bridged)


def _join_comments(content: bytes) -> bytes:
    """Make one line of each long run of comment lines, keeping every offset.

    At each comment the parser looks past all that follow it, so a run would cost its square. Lines
    inside a string that only look like comments parse the same when they are joined.
    """
    return re.sub(_LONG_RUN, lambda run: b"\n" + run[0][1:].replace(b"\n", b" "), content)
