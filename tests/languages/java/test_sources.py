"""Odd and hostile Java files."""

import gc
import random

import pytest

from recon_tasks.languages.java import Java

CLEAN = "package p;\n/** Café. */\nclass A {\n\tvoid größe() {\n\t\tgröße();\n\t}\n}\n"


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("latin-1"),
        CLEAN.rstrip().encode(),
        CLEAN.replace("class A", "\fclass A").encode(),
    ],
)
def test_encodings_and_line_ends_give_the_same_facts(content):
    assert Java().extract(content, "java") == Java().extract(CLEAN.encode(), "java")


def test_long_chains_are_read_and_deep_nesting_is_a_problem(sandbox):
    chains = (
        "a()" + ".a()" * 3000 + ";",
        'String s = "a"' + ' + "b"' * 3000 + ";",
        "if (true) a();" + " else if (true) a();" * 1000,
        "var v = java.util.List.of(this)"
        + ".stream().map(x -> java.util.Map.of(x, x)).toList()" * 40
        + ";",
    )
    sandbox.write(
        {
            "A.java": f"class A {{ A a() {{ {' '.join(chains)} }} }}",
            "Lambdas.java": "class L { void f(Runnable r) { "
            + "f(() -> " * 50
            + "g()"
            + ")" * 50
            + "; } void g() {} }",
            "Deep.java": "class Deep { int n = " + "(" * 5000 + "1" + ")" * 5000 + "; }",
            "Heirs.java": "class C0 { void f() {} }"
            + "".join(f"class C{n + 1} extends C{n} {{ void g() {{ f(); }} }}" for n in range(150)),
        }
    )
    problems = [(it.file, it.message) for it in sandbox.build().problems]
    assert problems == [("Deep.java", "the code is nested too deeply to be read")]
    calls = {(it["source"], it["target"]) for it in sandbox.export()["edges"]}
    assert {("A.java::A.a", "A.java::A.a"), ("Lambdas.java::L.f", "Lambdas.java::L.g")} <= calls


def test_any_damage_to_a_file_is_only_a_syntax_error(sandbox, request):
    cases = "".join(it.read_text() for it in sorted(request.path.parent.glob("*.case")))
    sources = [it.partition(".java]\n")[2].partition("\n[")[0] for it in cases.split("[file ")]
    sources, chance = [it for it in sources if len(it) > 300], random.Random(0)
    for number in range(100):
        text = chance.choice(sources)
        start = chance.randrange(len(text))
        damage = chance.choice(["", "(", "{", "}", "<", "@", ".", '"', "new ", "::"])
        sandbox.write(
            {f"p{number}/A.java": text[:start] + damage + text[start + chance.randrange(20) :]}
        )
    assert {it.message for it in sandbox.build().problems} == {"syntax error"}


def test_extraction_leaves_no_garbage():
    Java().extract(CLEAN.encode(), "java")
    gc.collect()
    Java().extract(CLEAN.encode(), "java")
    assert gc.collect() == 0


def test_settings_keep_no_secret_that_looks_like_an_address():
    content = b"jwt.secret=/Xk3+b9Q==\nmaps.url=http://maps/v1?key=one\npaths.token=/oauth2/token\n"
    kept = Java().extract(content, "properties").declarations
    assert list(kept.values()) == ["http://maps/v1?", "/oauth2/token"]


def test_settings_keep_no_password():
    content = b"db.password=one\ndb.url=jdbc:x://h?password=two\napi.url=http://me:three@api/v1\n"
    assert list(Java().extract(content, "properties").declarations.values()) == ["http://api/v1"]
