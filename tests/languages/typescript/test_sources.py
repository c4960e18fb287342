"""What odd sources give: generated files, encodings, gaps of the grammars and deep nesting."""

import json

import pytest

from recon_tasks.languages.typescript import TypeScript

VALID = {
    "ts": [
        'export type * from "a"; export { b } from "./b" with { type: "json" }',
        "interface Box<in out T, out U = T> {}",
        "interface F {\n  <T>(a: T): T\n  /** Again. */\n  <T>(): T\n  <T, U>(a: U): T\n}",
        'let a: import("./a").B<string>[]; type C = typeof import("./c")["x"]',
        "class A { static accessor x = 1 }",
        "for (using a of b) {}",
        "const Box = styled.div<{ wide: boolean }>`margin: 0`",
        "type A = `a \\`b\\``; let c: keyof readonly string[]",
    ],
    "tsx": ['const a = <a href="?a=1&b=2">Q&A & more</a>'],
    "js": ['const a = <p class="a">R&D</p>', "export { x as class }"],
}


@pytest.mark.parametrize(("dialect", "code"), [(d, code) for d in VALID for code in VALID[d]])
def test_a_gap_of_the_grammar_is_no_problem(dialect, code):
    facts = TypeScript().extract(f"{code}\nexport function after() {{}}\n".encode(), dialect)
    assert not facts.problems
    assert "export after" in facts.declarations


def test_generated_files_are_skipped_and_status_says_so(sandbox):
    sandbox.write(
        {
            "lib.min.js": "function a(){}",
            "packed.js": "function a(b){return b(1)};" * 100,
            "words.js": f'const e="{"word " * 500}";export{{e as About}};\n',
            "bundle.js": "/******/ function __webpack_require__(id) {}\n",
            "data.js": f"export const TEXT = '{'word ' * 500}';\nimport './packed';\n",
        }
    ).build()
    assert {node["file"] for node in sandbox.export()["nodes"]} == {"data.js"}
    status = sandbox.recon("status", "--json").stdout
    assert dict(map(dict.values, json.loads(status)["skipped"])) == {
        "bundle.js": "bundled",
        "lib.min.js": "minified",
        "packed.js": "minified",
        "words.js": "minified",
    }


def test_line_ends_and_a_byte_order_mark_change_nothing():
    code = "/** Größe.\n * Two lines. */\nexport function f() {\n  g(`/a`);\n}\n"
    clean = TypeScript().extract(code.encode(), "ts")
    assert TypeScript().extract(code.replace("\n", "\r\n").encode("utf-8-sig"), "ts") == clean


def test_every_half_typed_file_gives_facts():
    code = (
        b'import a, { b as c } from "d"; @e() export class F<G> extends h(I) implements J {'
        b" k = <L m={{ ...n }} />; async o({ p = 1, q: [r] }: S, ...t) { await u<V>(`${w}`) } }"
        b" module.exports = { x() {}, [y]: z as A }; app.route('/').get(() => new B().c?.[0]);"
        b" type D = E & { f(): typeof g }; for (const [h] of <I>j) k += l; enum M { N = 1 }"
    )
    for dialect in ("ts", "tsx", "js"):
        for cut in range(0, len(code), 2):
            for broken in (code[:cut], code[:cut] + code[cut + 3 :]):
                assert "module" in TypeScript().extract(broken, dialect).declarations


def test_depth_is_a_problem_only_when_it_is_absurd(sandbox):
    chain = "export function f() {}\nf()" + ".g()" * 300
    report = sandbox.write({"chain.ts": chain, "deep.ts": "(" * 3000 + "1" + ")" * 3000}).build()
    assert [problem.file for problem in report.problems] == ["deep.ts"]
    assert "chain.ts::f" in {edge["target"] for edge in sandbox.export()["edges"]}


def test_a_name_is_found_through_re_exports(sandbox):
    sandbox.write(
        {
            "lib/index.ts": 'export { Inner as Shop } from "./inner";',
            "lib/inner.ts": "class Base { open() {} }\nexport class Inner extends Base {}",
        }
    )
    assert "lib/inner.ts::Base.open" in sandbox.recon("show", "lib/index.ts::Shop.open").stdout


def test_a_bin_is_an_entry_point_for_as_long_as_its_source_is_there(sandbox):
    sandbox.write(
        {
            "package.json": '{"name": "@acme/tool", "bin": "./dist/cli.js"}',
            "tsconfig.json": '{"compilerOptions": {"outDir": "dist"}}',
            "src/cli.ts": "function main() {}\nmain()\n",
            "other/package.json": '{"bin": {"gone": "gone.js", "odd": 1}}',
        }
    ).build()
    (workflow,) = sandbox.project.workflows().results
    assert (workflow.kind, workflow.name) == ("script", "tool")
    assert [step.id for step in workflow.steps] == ["src/cli.ts", "src/cli.ts::main"]
    sandbox.move("src/cli.ts", "other/gone.ts")
    sandbox.build()
    assert [it.name for it in sandbox.project.workflows().results] == ["gone"]
    sandbox.assert_equals_first_build()
