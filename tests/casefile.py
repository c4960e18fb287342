"""Tests as data. pytest collects each case of every `*.case` file under `tests/`.

A case is a project, and the steps that edit it. Each step is built, checked against its
`[expect]` section, and compared with a first build. A line that starts with `--` is a comment.

    [case a new file satisfies an import]
    [file app.py]
    from lib import greet
    greet()
    [expect]
    app.py -calls-> external:python:lib.greet
    [step]
    [file lib.py]
    def greet(): ...
    [expect]
    app.py -calls-> lib.py::greet
    relinked app.py, lib.py

A step's edits are `[file PATH]`, `[append PATH]`, `[move OLD NEW]` and `[delete PATH]`. In
`[expect]`, a `*` in an id matches anything, and `no` before a line denies it:

    A -KIND-> B [tags=x,y] [lines=1,2]   the edge exists
    only A -KIND-> B, C                  these are all of A's edges of that kind; `nothing` for none
    node ID [KEY=VALUE ...]              keys of the export; `entity.table=t`, `entity.fields=a,b`
    unresolved SOURCE KIND NAME
    problem PATH:LINE [WORDS]            without one, the step must have no problem
    slice PATH [WORDS]                   the file under `.ste/state/` exists, and holds the words
    pages PATH ID, PATH ID               exactly which pages have a workflow, with their targets
    parsed N                             how many files the step parsed
    relinked A, B                        exactly which it relinked; `nothing` for none
    written A, B                         exactly which files under `.ste/state/` it wrote
"""

import re
import shlex
from dataclasses import dataclass, field

_HEADER = re.compile(r"\[(case|file|append|step|move|delete|expect)(?: (.+))?\]")
_EDGE = re.compile(r"(only )?(.+?) -(\w+)-> (.+?)((?: (?:tags|lines)=\S*)*)")


@dataclass
class Step:
    edits: list = field(default_factory=list)  # verb, argument and lines of text
    expected: list = field(default_factory=list)  # line number and text


@dataclass
class Case:
    name: str
    line: int
    steps: list


class Unmet(AssertionError):
    """An expectation that does not hold."""


def parse(text):
    cases, lines, expecting = [], None, False
    for number, line in enumerate(text.splitlines(), 1):
        if line.startswith("--") and not line.startswith("---"):
            continue
        if header := _HEADER.fullmatch(line):
            verb, argument = header.groups()
            lines, expecting = None, verb == "expect"
            if verb == "case":
                cases.append(Case(argument, number, [Step()]))
            elif verb == "step":
                cases[-1].steps.append(Step())
            elif not expecting:
                lines = []
                cases[-1].steps[-1].edits.append((verb, argument, lines))
        elif lines is not None:
            lines.append(line)
        elif line.strip():
            assert expecting, f"line {number} is in no section"
            cases[-1].steps[-1].expected.append((number, line.strip()))
    for case in cases:
        assert any(step.expected for step in case.steps), f"`{case.name}` expects nothing"
    return cases


def run(case, sandbox):
    for position, step in enumerate(case.steps):
        for verb, argument, lines in step.edits:
            _edit(sandbox, verb, argument, "\n".join(lines).rstrip("\n"))
        outcome = _Outcome(sandbox, sandbox.build())
        for number, line in step.expected:
            holds, found = outcome.check(line.removeprefix("no "))
            if holds == line.startswith("no "):
                raise Unmet(f"line {number}: {line}\nfound: " + "\n       ".join(map(str, found)))
        if not any(line.startswith("problem ") for _, line in step.expected):
            assert not outcome.report.problems, f"step {position}: {outcome.report.problems}"
        sandbox.assert_equals_first_build()


def _edit(sandbox, verb, argument, text):
    content = f"{text}\n".encode() if text else b""
    if verb == "file":
        sandbox.write({argument: content})
    elif verb == "append":
        sandbox.write({argument: (sandbox.root / argument).read_bytes() + content})
    elif verb == "move":
        sandbox.move(*shlex.split(argument))
    else:
        sandbox.delete(argument)


def _matches(pattern, text):
    return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), text) is not None


def _listed(text):
    return [] if text == "nothing" else sorted(text.split(", "))


def _text(value):
    """A value of the export as a case spells it. Of a list of records, it is their first keys."""
    if isinstance(value, list):
        return ",".join(_text(next(iter(v.values())) if isinstance(v, dict) else v) for v in value)
    return str(value)


class _Outcome:
    """Each check gives whether it holds, and what was found in its place."""

    def __init__(self, sandbox, report):
        self.report = report
        self._sandbox = sandbox
        self._graph = sandbox.export()
        self._steps = sandbox.project.explain().steps if report.tasks else ()

    def check(self, line):
        if edge := _EDGE.fullmatch(line):
            return self._edge(*edge.groups())
        word, _, rest = line.partition(" ")
        return getattr(self, f"_{word}")(rest)

    def _edge(self, only, source, kind, target, attributes):
        edges = [e for e in self._graph["edges"] if _matches(source, e["source"])]
        found = [f"{e['source']} -{e['kind']}-> {e['target']} {e['tags']}" for e in edges]
        edges = [edge for edge in edges if edge["kind"] == kind]
        # A denial about a mistyped source would hold for ever.
        assert any(_matches(source, n["id"]) for n in self._graph["nodes"]), f"no node {source}"
        if only:
            return sorted({edge["target"] for edge in edges}) == _listed(target), found
        edges = [edge for edge in edges if _matches(target, edge["target"])]
        return any(self._has(edge, attributes.split()) for edge in edges), found

    def _has(self, record, attributes):
        for attribute in attributes:
            keys, _, wanted = attribute.partition("=")
            value = record
            for key in keys.split("."):
                value = value.get(key) if isinstance(value, dict) else None
            if not _matches(wanted, _text(value)):
                return False
        return True

    def _node(self, rest):
        pattern, *attributes = re.split(r" (?=[\w.]+=)", rest)
        nodes = [node for node in self._graph["nodes"] if _matches(pattern, node["id"])]
        found = nodes or [node["id"] for node in self._graph["nodes"]]
        return any(self._has(node, attributes) for node in nodes), found

    def _unresolved(self, rest):
        found = [f"{u['source']} {u['kind']} {u['name']}" for u in self._graph["unresolved"]]
        return any(_matches(rest, item) for item in found), found

    def _problem(self, rest):
        place, _, words = rest.partition(" ")
        found = self.report.problems
        return any(_matches(place, f"{f}:{n}") and words in text for f, n, text in found), found

    def _slice(self, rest):
        pattern, _, words = rest.partition(" ")
        state = self._sandbox.state()
        texts = [(text or b"").decode() for path, text in state.items() if _matches(pattern, path)]
        return any(words in text for text in texts), texts or list(state)

    def _pages(self, rest):
        workflows = self._sandbox.project.workflows().results
        found = sorted(f"{it.name} {it.target}" for it in workflows if it.kind == "page")
        return found == _listed(rest), found

    def _parsed(self, rest):
        return self.report.parsed == int(rest), [self.report.parsed]

    def _relinked(self, rest):
        return self._did("relinked", rest)

    def _written(self, rest):
        return self._did("written", rest)

    def _did(self, action, rest):
        steps = sorted(step for step in self._steps if step.action == action)
        wanted = _listed(rest)
        holds = len(steps) == len(wanted) and all(map(_matches, wanted, (s.path for s in steps)))
        return holds, [f"{step.path}: {step.why}" for step in steps]
