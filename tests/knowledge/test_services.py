"""The services of a system, and which calls which."""

import json

import pytest

from recon_tasks.languages.deployment import Deployment

SYSTEM = {
    "protos/shop.proto": """
        message Id { string text = 1; }
        service Mail { rpc Send(Id) returns (Id); }
        service Health { rpc Check(Id) returns (Id); }
        """,
    "mail/server.py": """
        from shop_pb2_grpc import HealthServicer, MailServicer
        class Mail(MailServicer, HealthServicer):
            def Send(self, request, context): deliver()
            def Check(self, request, context): ...
        class Silent(MailServicer):
            def Send(self, request, context): ...
        def deliver(): ...
        """,
    "orders/app.py": """
        from flask import Flask
        from shop_pb2_grpc import HealthServicer, MailStub
        app = Flask(__name__)
        @app.post("/orders")
        def place(): MailStub(None).Send(None)
        class Health(HealthServicer):
            def Check(self, request, context): ...
        """,
    "web/page.js": "export function buy() { fetch('http://orders/orders', { method: 'POST' }); }",
    "web/probe.py": "import shop_pb2_grpc\nshop_pb2_grpc.HealthStub(None).Check(None)\n",
    "web/more.js": "",
    "mail/Dockerfile": "",
    "web/stubs/Dockerfile": "",
    "web/stubs/made.js": "",
    ".devcontainer/compose.yml": "services: {editor: {build: ..}}",
    "examples/demo/main.py": "",
    "examples/demo/compose.yaml": "services: {demo: {build: .}, queue: {image: redis}}",
    "compose.yaml": """
        services:
          worker: {build: orders}
          orders:
            build: orders
            environment: {DATABASE: "postgres://admin:hunter2@db/shop", KEY: hunter3, USER: web}
          web: {build: web, environment: ["API=http://orders:80"]}
          db: {image: postgres}
        """,
}


def test_the_overview_has_each_service_and_call(sandbox):
    sandbox.write(SYSTEM).build()
    overview = sandbox.project.overview()
    assert overview.services == (
        ("db", "", (), ()),
        ("mail", "mail", ("python",), ()),
        ("orders", "orders", ("python",), ("worker",)),
        ("web", "web", ("javascript", "python"), ()),
    )
    assert overview.service_calls == (
        ("orders", "db", ("address",)),
        ("orders", "mail", ("grpc",)),
        ("web", "orders", ("http",)),
    )
    assert "orders -> mail  gRPC" in sandbox.recon("overview").stdout
    assert b"p_orders -- gRPC --> p_mail" in sandbox.state()["SUMMARY.md"]
    steps = sandbox.project.path("web/page.js::buy", "deliver").steps
    assert [it.via for it in steps] == ["requests", "handled_by"] * 2 + ["calls"]
    (workflow,) = (it for it in sandbox.project.workflows().results if it.name == "RPC /Mail/Send")
    assert [it.id for it in workflow.steps if not it.depth] == [
        "mail/server.py::Mail.Send",
        "mail/server.py::Silent.Send",
    ]

    sandbox.replace("orders/app.py", "MailStub(None).Send(None)", "...")
    sandbox.build()
    assert b"gRPC" not in sandbox.state()["SUMMARY.md"]
    sandbox.assert_equals_first_build()


@pytest.mark.parametrize("changed", ["Id", "Id.text", "protos/shop.proto::Mail.Send"])
def test_a_changed_contract_reaches_its_servers_and_clients(sandbox, changed):
    reached = {it.id for it in sandbox.write(SYSTEM).project.impact(changed).symbols}
    assert reached >= {"mail/server.py::Mail.Send", "orders/app.py::place", "web/page.js::buy"}


def test_a_changed_server_reaches_no_other_server_of_its_rpc(sandbox):
    reached = {it.id for it in sandbox.write(SYSTEM).project.impact("deliver").symbols}
    assert "orders/app.py::place" in reached and "mail/server.py::Silent.Send" not in reached


def test_generated_code_is_not_listed_as_unused(sandbox):
    sandbox.write({"shop_pb2_grpc.py": "class Spare: ...", "app.py": "class Idle: ..."})
    assert [it.id for it in sandbox.project.unused().results if "Spare" in it.id] == []


def test_no_value_of_a_variable_is_kept():
    facts = Deployment().extract(
        SYSTEM["compose.yaml"].replace("\n        ", "\n").encode(), "yaml"
    )
    assert b"DATABASE" in facts.body
    assert not any(it in facts.body for it in (b"hunter", b"admin", b"shop", b"KEY"))


def test_a_request_says_that_another_service_has_its_route(sandbox):
    sandbox.write(SYSTEM | {"web/page.js": "fetch('http://mail/orders', { method: 'POST' });"})
    (unlinked,) = json.loads(sandbox.recon("endpoints", "--json").stdout)["unlinked"]
    assert unlinked["reason"] == "other_service"


_DOUBLING = "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(50))


@pytest.mark.parametrize(
    "text",
    [
        "services: " + "[" * 100_000,
        f"a0: &a0 {{image: x}}\n{_DOUBLING}services: {{web: *a50}}",
        "services: &loop {<<: *loop}",
        "services:\n  web: !!python/object:os.system {command: x}",
        "services:\n  web: {image: *missing}",
        "apiVersion: [1]\nkind: Pod\nmetadata: 3",
    ],
    ids=["deep", "doubling", "circular", "tagged", "undefined", "misshapen"],
)
def test_odd_yaml_says_nothing(text):
    assert Deployment().extract(text.encode(), "yaml") == ({}, None, (), "")


def test_other_yaml_is_no_problem_and_gets_no_slice(sandbox):
    files = {"big.yaml": "a: 1\n" * 100, "binary.yml": b"\0", "ci.yml": "jobs: {"}
    report = sandbox.write(files | {"recon.toml": "max_file_size = 100", "app.py": ""}).build()
    assert not report.problems
    assert [it for it in sandbox.state() if "module/" in it] == ["graph/module/app.py.yaml"]


def test_a_package_with_the_name_of_its_image_is_only_a_part_of_the_service(sandbox):
    files = dict.fromkeys(("Dockerfile", "shop/__init__.py", "orders/__init__.py"), "")
    sandbox.write(
        files | {"compose.yml": "services: {web: {image: acme/shop}, db: {image: redis}}"}
    )
    folders = {it.name: it.folder for it in sandbox.project.overview().services}
    assert folders == {"web": ".", "db": ""}
