"""What a `.case` file can't say: bytes, bad input, growth, and the arguments for `go test`."""

import cProfile
import gc
import random

import pytest

from recon_tasks.languages.go import Go
from recon_tasks.languages.go.linking.constraints import can_meet, constraint_of
from recon_tasks.languages.go.tokens import tokens
from tests.sandbox import Sandbox

SOURCE = """\
// Package café is small.
package café

import "net/http"

type Größe[T any] struct{ all map[string][]T `gorm:"x"` }

// Run runs.
func (g *Größe[T]) Run(n int) (s string) {
	for k, v := range g.all { if f := func() { g.Run(len(v)) }; k != "" { f() } }
	switch it := any(g).(type) { case nil: default: _ = it }
	http.HandleFunc("GET /" + s, nil)
	return `a
b`
}"""

SHOP = {
    "go.mod": "module m\n",
    "pay/pay.go": "package pay\ntype Payer interface{ Pay() }\nfunc Charge(p Payer) { p.Pay() }\n",
    "card/card.go": "package card\ntype Card struct{}\nfunc (Card) Pay() {\n\tprint(1)\n}\n",
    "pay/pay_test.go": "package pay\nfunc TestCharge() { Charge(nil) }\nfunc TestOther() {}\n",
    "suite_test.go": "package m\n"
    'import ("m/card"; "x.org/suite")\n'
    "type Cards struct{ suite.Suite }\n"
    "func (*Cards) TestPay() { card.Card{}.Pay() }\n"
    "func TestCards() { suite.Run(new(Cards)) }\n",
    "db/db.go": "package db\nfunc Open() {}\n",
    "db/db_test.go": "package db\nfunc TestMain(m *testing.M) { Open() }\nfunc FuzzRows() {}\n",
}


def test_impact_gives_arguments_for_go_test(sandbox):
    sandbox.write(SHOP).commit()
    sandbox.replace("card/card.go", "print(1)", "// prints\n\tprint(\n\t\t1,\n\t)")
    assert sandbox.project.impact(since="HEAD").runners == {}
    sandbox.replace("card/card.go", "1,", "2,")
    printed = sandbox.recon("impact", "--since", "HEAD", "--tests", "--runner", "go").stdout
    assert printed.split() == ["-run=^(TestCards|TestCharge)$", ".", "./pay"]
    assert sandbox.project.impact("db.Open").runners == {"go": ("-run=^(FuzzRows)$", "./db")}


def test_what_a_library_exports_is_in_use_and_what_a_program_exports_is_not(sandbox):
    def unused():
        return [it.id for it in sandbox.project.unused().results]

    code = "package a\nfunc Open() { helper() }\nfunc helper() {}\nfunc lost() {}\n"
    sandbox.write({"a/a.go": code, "internal/b/b.go": "package b\nfunc Hidden() {}\n"})
    assert unused() == ["a/a.go::lost", "internal/b/b.go::Hidden"]
    sandbox.write({"main.go": "package main\nfunc main() {}\n"})
    assert "a/a.go::Open" in unused()


def test_a_directive_or_a_line_end_that_parts_statements_is_a_change():
    def meaning(text):
        return [it.text for it in tokens(f"package a\n{text}\n")]

    assert meaning("//go:embed a\nvar x string") != meaning("//go:embed b\nvar x string")
    assert meaning("func f() { return g() }") != meaning("func f() { return\ng() }")


@pytest.mark.parametrize(
    "spelled", [f"\ufeff{SOURCE}", SOURCE.replace("\n", "\r\n"), SOURCE.replace("\n\n", "\n\f\n")]
)
def test_other_spellings_give_the_same_facts(spelled):
    clean = Go().extract(f"{SOURCE}\n".encode(), "go")
    assert "Größe.Run" in clean.declarations and not clean.problems
    assert Go().extract(spelled.encode(), "go") == clean


def test_damaged_sources_have_only_syntax_errors(sandbox):
    chance, content = random.Random(1), SOURCE.encode()
    files = {"latin.go": SOURCE.encode("latin-1"), "empty.go": b"", "名 前/a[1].go": content}
    for number in range(60):
        start, length = chance.randrange(len(content)), chance.randrange(40)
        junk = chance.choice([b"", b"(", b"}", b"func", b"[", b":="])
        files[f"p{number % 6}/f{number}.go"] = content[:start] + junk + content[start + length :]
    assert {it.message for it in sandbox.write(files).build().problems} == {"syntax error"}
    assert "名 前/a[1].go::Größe.Run" in {it["id"] for it in sandbox.export()["nodes"]}


def test_long_chains_are_read_and_deep_nests_are_named(sandbox):
    lines = [
        "x0 := T{}",
        *(f"x{it + 1} := x{it}.Next()" for it in range(2000)),
        "if a {}" + " else if a {}" * 1000,
        "_ = 'a'" + " + b" * 2000,
        "x2000.Last()",
        "_, _ = new(x0.Next()), make(1 - 2)",
        "_, _ = new([]T), make(chan T)",
    ]
    start = "package a\ntype T struct{}\nfunc (T) Next() T\nfunc (T) Last()\nfunc f() {\n"
    deep = f"package a\nvar v = {'f(' * 1000}{')' * 1000}\n"
    report = sandbox.write({"a.go": start + "\n".join(lines) + "\n}\n", "b.go": deep}).build()
    assert [(it.file, it.message[:17]) for it in report.problems] == [("b.go", "nested too deeply")]
    assert "a.go::T.Last" in {it["target"] for it in sandbox.export()["edges"]}


@pytest.mark.parametrize(
    "step",
    [
        "x{next} := pair(x{n}); x{next}.Use()",
        "type t{next} = Pair[t{n}, t{n}]; t{next}{{}}.Use()",
    ],
)
def test_a_type_that_doubles_at_each_step_is_cut_short(sandbox, step):
    steps = "\n".join(step.format(n=n, next=n + 1) for n in range(60))
    source = f"""package a
        type Pair[A, B any] struct{{}}
        func (Pair[A, B]) Use() {{}}
        func pair[T any](it T) Pair[T, T]
        func f() {{ type t0 = int; x0 := "a"; {steps} }}
    """
    assert not sandbox.write({"a.go": source}).build().problems
    [edge] = [
        it
        for it in sandbox.export()["edges"]
        if it["target"] == "a.go::Pair.Use" and it["kind"] == "calls"
    ]
    assert edge["lines"][:3] == [5, 6, 7]


def test_extraction_leaves_no_cycle():
    """A build runs without the collector, so a cycle would keep each file's tree."""
    Go().extract(b"", "go")
    gc.collect()
    gc.disable()
    try:
        Go().extract(f"{SOURCE}\nvar v = f(g[int]{{}})".encode(), "go")
        assert gc.collect() == 0
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("path", "written", "other", "meets"),
    [
        ("a_linux_arm64_test.go", "", "unix && !amd64", True),
        ("a_linux_arm64.go", "", "amd64", False),
        ("linux.go", "", "windows", True),
        ("a_android.go", "", "linux", True),
        ("a_windows.go", "cgo || race", "!cgo && !race", False),
        ("a.go", "!(a || b) && c", "a || !c", False),
        ("a.go", "a || b && c", "a && !c", True),
        ("a.go", "((!", "linux", True),
    ],
)
def test_constraints(path, written, other, meets):
    assert can_meet(constraint_of(path, written), other) is meets


def test_work_grows_with_types_and_interfaces_and_not_with_their_product(tmp_path):
    def calls(size):
        source = "package a\n" + "".join(
            f"type I{n} interface{{ Close(); Method{n}() }}\ntype T{n} struct{{}}\n"
            f"func (T{n}) Close() {{}}\nfunc (T{n}) Method{n}() {{}}\n"
            for n in range(size)
        )
        sandbox = Sandbox(tmp_path / str(size), keep_open=False).write({"a.go": source})
        with cProfile.Profile() as profile:
            sandbox.build(jobs=1)
        assert sum(it["kind"] == "inherits" for it in sandbox.export()["edges"]) == size
        return sum(entry.callcount for entry in profile.getstats())

    calls(1)  # imports
    assert calls(150) < 3.1 * calls(50)


def test_a_slice_names_once_an_interface_that_a_struct_embeds_and_so_implements(sandbox):
    source = "package a\n\ntype Runner interface{ Run() }\n\ntype Wrapper struct{ Runner }\n"
    sandbox.write({"go.mod": "module a\n", "a.go": source}).build()
    edges = [it for it in sandbox.project.export().edges if it.kind == "inherits"]
    assert sorted(it.tags for it in edges) == [("embeds",), ("implements",)]
    assert sandbox.state()["graph/module/a.go.yaml"].count(b"- a.go::Runner\n") == 1
