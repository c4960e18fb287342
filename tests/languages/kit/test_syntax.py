import tree_sitter_javascript

from recon_tasks.languages.kit.syntax import MAX_PROBLEMS, Grammar, SourceText, errors, problems

GRAMMAR = Grammar(tree_sitter_javascript.language())


def test_text_and_lines_hold_after_wide_characters():
    content = 'let é = "日本";\n\nlet b = "ü";\n'.encode()
    text, statements = SourceText(content), GRAMMAR.parse(content).named_children
    found = [(text.line(it), text.of(it)) for it in statements]
    assert found == [(1, 'let é = "日本";'), (3, 'let b = "ü";')]


def test_only_the_first_lines_with_errors_are_problems():
    content = b"f();\n" + b"g(1 2, 3 4);\n" * (MAX_PROBLEMS + 3)
    lines = map(SourceText(content).line, errors(GRAMMAR.parse(content)))
    assert problems(lines, "wrong") == [(2 + n, "wrong") for n in range(MAX_PROBLEMS)]
