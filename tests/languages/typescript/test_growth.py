"""Work and recorded lookups grow no faster than the input. Both are counted, never timed."""

import cProfile
import gc

import pytest

from recon_tasks.languages.lookups import MAX_MARKS, Lookups, take_marks
from recon_tasks.languages.typescript import TypeScript
from recon_tasks.store.disk.packing import pack, unpack


class Files:
    """Answers lookups from sources in memory."""

    root_name, import_roots = "project", ()

    def __init__(self, sources):
        self.facts = {
            path: TypeScript().extract(code.encode(), "ts") for path, code in sources.items()
        }
        self._declared = {
            path: unpack(pack(facts.declarations)) for path, facts in self.facts.items()
        }
        self._folders = {path.rpartition("/")[0] for path in sources}

    def declarations(self, path):
        return self._declared.get(path, {})

    def exists(self, path):
        return path in self.facts

    def named(self, name):
        return sorted(path for path in self.facts if path.rpartition("/")[2] == name)

    def is_folder(self, path):
        return path in self._folders


def cost(sources):
    """The calls made and the marks recorded to read and link the sources, and the edges."""
    marks, edges = 0, set()
    with cProfile.Profile() as profile:
        files = Files(sources)
        lookups = Lookups(files)
        for path, facts in files.facts.items():
            links = TypeScript().link(path, facts.body, lookups)
            edges |= {(edge.source, edge.target) for edge in links.edges}
            marks += len(take_marks(lookups))
    return sum(entry.callcount for entry in profile.getstats()), marks, edges


def barrel(size, spelled="lib/m{}.ts"):
    paths = [spelled.format(at) for at in range(size)]
    stars = (
        f'export * from "./{it.removesuffix(".ts").removesuffix("/index")}";\n' for it in paths
    )
    return {"index.ts": "".join(stars)} | {
        path: f'import {{ f{(at + 1) % size} as next }} from "{"../" * path.count("/")}index";\n'
        f"export function f{at}() {{ next(); }}\n"
        for at, path in enumerate(paths)
    }


def barrel_of_folders(size):
    return barrel(size, "lib/m{}/index.ts")


def overloads(size, generic=""):
    types = "".join(f"class A{at} {{}}\n" for at in range(size))
    ways = "".join(
        f"function f{generic}(a: A{at}, then: (box: Box) => void): Box;\n" for at in range(size)
    )
    inside = "".join(f"fetch(a + '/{at}');\n" for at in range(size))
    calls = "".join(
        f"f(new A{at}(), (box) => box.shut()).open(); [new A{at}()].map(f);\n" for at in range(size)
    )
    box = "class Box { open() {} shut() {} }\n"
    return {"a.ts": f"{box}{types}{ways}function f(a, then) {{ {inside} }}\n{calls}"}


def generic_overloads(size):
    return overloads(size, "<T>")


def overloads_for_many_files(size):
    ways = (
        f"class A{at} {{}}\nexport function f(a: {at}, then: (a: A{at}) => void): A{at};\n"
        for at in range(size)
    )
    caller = 'import { f } from "./a";\nf(1, (a) => a.go()).open();'
    return {"a.ts": "".join(ways)} | {f"b{at}.ts": caller for at in range(size)}


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (barrel, {("lib/m7.ts::f7", "lib/m8.ts::f8")}),
        (barrel_of_folders, {("lib/m7/index.ts::f7", "lib/m8/index.ts::f8")}),
        (overloads, {("a.ts", "a.ts::Box.open"), ("a.ts", "a.ts::Box.shut")}),
        (generic_overloads, {("a.ts", "a.ts::Box.open"), ("a.ts", "a.ts::Box.shut")}),
        (overloads_for_many_files, {("b7.ts", "a.ts::f")}),
    ],
)
def test_four_times_the_input_costs_four_times_as_much(make, expected):
    cost(make(2))  # imports
    (calls, marks, _), (more_calls, more_marks, edges) = cost(make(80)), cost(make(320))
    assert expected <= edges
    assert more_calls < 4.4 * calls
    assert more_marks < 4.4 * marks


def test_updates_through_a_large_barrel_equal_a_first_build(sandbox):
    sources = barrel(2 * MAX_MARKS)
    sources["index.ts"] += 'export * from "./lib/late";\n'
    sources["app.ts"] = 'import { f3, extra } from "./index";\nf3(); extra();\n'
    sandbox.write(sources).build()

    def called_after(edits):
        sandbox.write(edits).build()
        sandbox.assert_equals_first_build()
        edges = sandbox.export()["edges"]
        return {it["target"] for it in edges if (it["source"], it["kind"]) == ("app.ts", "calls")}

    extra = "export function extra() {}\n"
    assert called_after({"lib/m9.ts": extra}) == {"lib/m3.ts::f3", "lib/m9.ts::extra"}
    assert called_after({"lib/late.ts": extra}) == {"lib/m3.ts::f3"}
    sandbox.delete("lib/m9.ts")
    assert called_after({"other.ts": extra}) == {"lib/m3.ts::f3", "lib/late.ts::extra"}
    assert called_after({"lib/late.ts": 'export * from "../other";'}) == {
        "lib/m3.ts::f3",
        "other.ts::extra",
    }


def test_an_export_that_no_one_takes_from_a_large_barrel_relinks_its_own_file(sandbox):
    sources = barrel(2 * MAX_MARKS)
    sandbox.write(sources).build()
    edits = {"lib/m5.ts": sources["lib/m5.ts"] + "export const more = 1;", "far/new.ts": ""}
    assert sandbox.write(edits).build().relinked == 2


LINKS = range(2500)
CHAINS = {
    "union": "type T = First | " + " | ".join(f'"a{at}"' for at in LINKS) + " | Last",
    "intersection": "let t: First & " + " & ".join(f"A{at}" for at in LINKS) + " & Last",
    "sum": "First + " + " + ".join(f'"a{at}"' for at in LINKS) + " + Last",
    "calls": "First" + ".then(1)" * len(LINKS) + ".then(Last)",
    "members": "use(First" + ".a" * len(LINKS) + ", Last)",
    "subscripts": "First" + "[0]" * len(LINKS) + "[Last]",
    "branches": "if (First) {} " + "else if (a) {} " * len(LINKS) + "else Last",
    "choices": "First ? 1 : " + "a ? 1 : " * len(LINKS) + "Last",
}


@pytest.mark.parametrize("name", CHAINS)
def test_a_flat_chain_is_read_from_end_to_end(sandbox, name):
    report = sandbox.write({"a.ts": f"class First {{}}\nclass Last {{}}\n{CHAINS[name]}\n"}).build()
    assert not report.problems
    used = {edge["target"] for edge in sandbox.export()["edges"] if edge["kind"] == "uses"}
    assert used == {"a.ts::First", "a.ts::Last"}


@pytest.mark.parametrize("dialect", ["ts", "tsx", "js"])
def test_reading_a_file_leaves_no_cycle_for_the_collector_that_is_off(dialect):
    code = b"""
        export class A extends B { c = 1; m(p = 1) { const x = { f() { return this; } }; } }
        export const g = async ({ a }) => { for (const it of a) fetch(`/a/${it}`, (r) => r.b()); };
    """
    TypeScript().extract(code, dialect)  # imports
    gc.collect()
    gc.disable()
    try:
        TypeScript().extract(code, dialect)
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_a_setting_that_many_requests_read_is_worked_out_once():
    def sources(size):
        steps = "".join(f"const s{at + 1} = on() ? s{at} : s{at} + '';\n" for at in range(size))
        caller = 'import { base } from "./env";\nfetch(base + "/a");'
        settings = f"const s0 = '/api';\n{steps}export const base = s{size};"
        return {"env.ts": settings} | {f"b{at}.ts": caller for at in range(size)}

    cost(sources(2))  # imports
    assert cost(sources(32))[0] < 4.4 * cost(sources(8))[0]
