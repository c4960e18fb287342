"""Generated projects. Paths and names come from small pools, so that edits often meet."""

import json
import re

from hypothesis import strategies as st

POOLS = {
    "MODULE": ["a", "b", "pkg", "pkg.a", "pkg.b", "pkg.sub", "pkg.sub.a", "json"],
    "FROM": ["a", "b", "pkg", "pkg.a", "pkg.b", "pkg.sub.a", ".", ".a", ".b", "..", "..a"],
    "NAME": ["f", "g", "A", "B", "a", "b", "router", "item"],
    "FUNCTION": ["f", "g"],
    "CLASS": ["A", "B"],
    "METHOD": ["run", "save"],
    "RPC": ["Run", "Save"],
    "ROUTE": ["/x", "/y"],
    "SCRIPT": ["./a", "./b", "./lib", "./lib/a", "../a", "@/a", "@/lib", "lib"],
    "LIBRARY": ["lodash", "lodash.f", "lodash.g"],
    "FOLDER": [".", "lib", "src"],
}

PYTHON = [
    "import <MODULE>",
    "import <MODULE> as <NAME>",
    "from <FROM> import <NAME>",
    "from <FROM> import <NAME> as <NAME>",
    "from <FROM> import *",
    "try:\n    from <FROM> import <NAME>\nexcept ImportError:\n    from <FROM> import <NAME>",
    "__all__ = ['<NAME>', '<NAME>']",
    "<NAME> = <NAME>",
    "# <NAME>",
    "def <FUNCTION>():\n    '''<NAME>'''\n    <NAME>()",
    "def <FUNCTION>():\n    <MODULE>.<NAME>()",
    "def <FUNCTION>():\n    return <CLASS>()",
    "def <FUNCTION>(it: <CLASS>) -> <CLASS>:\n    it.<METHOD>()",
    "def <FUNCTION>():\n    <FUNCTION>().<METHOD>()\n    item.<METHOD>()",
    "@<FUNCTION>\ndef <FUNCTION>(): ...",
    "class <CLASS>:\n    def <METHOD>(self): ...",
    "class <CLASS>(<CLASS>):\n    def <METHOD>(self):\n        self.<METHOD>()",
    "class <CLASS>(<MODULE>.<CLASS>, <CLASS>):\n    def run(self):\n        super().<METHOD>()",
    "class <CLASS>:\n    def __init__(self):\n        self.part = <CLASS>()",
    "item = <NAME>()",
    "from importlib import import_module\ngetattr(import_module('<MODULE>'), '<NAME>')",
    "from unittest import mock\nmock.patch('<MODULE>.<NAME>')",
    "def <FUNCTION>(it):\n    it()\n    it.<METHOD>()\n    item.append(it)",
    "<FUNCTION>(<NAME>), <FUNCTION>(<CLASS>())\nfor each in item:\n    each()",
    "def <FUNCTION>(it):\n    def inner():\n        it()\n    return inner",
    "class <CLASS>(<CLASS>):\n    def __add__(self, it):\n        getattr(self + 1, 'r' + it)()",
    "item.part.<METHOD>()",
    "def <FUNCTION>(it):\n    it.part.<METHOD>(<CLASS>())\n    it.part = <NAME>",
    "KEYS = ('<METHOD>',)\ndef f(it):\n    if it in KEYS:\n        getattr(item, 'r' + it)()",
    "import dramatiq\n@dramatiq.actor\ndef <FUNCTION>():\n    <FUNCTION>.send()",
    "from blinker import signal\nitem = signal('<METHOD>')",
    "from threading import Thread\ndef <FUNCTION>(it):\n    Thread(target=<NAME>).start()",
    "import httpx\ndef <FUNCTION>():\n    httpx.get('http://localhost<ROUTE><ROUTE>')",
    "import os\nos.environ['<CLASS>']",
    "if __name__ == '__main__':\n    <FUNCTION>()",
    "import click\n@click.command()\ndef <FUNCTION>():\n    <NAME>()",
    "from celery import shared_task\n@shared_task\ndef <FUNCTION>():\n    <NAME>()",
    "PREFIX = '<ROUTE>'",
    "from <FROM> import PREFIX",
    "from fastapi import FastAPI\nrouter = FastAPI()",
    "from fastapi import APIRouter\nrouter = APIRouter(prefix='<ROUTE>')",
    "from flask import Blueprint\nrouter = Blueprint('r', __name__, url_prefix='<ROUTE>')",
    "@router.get('<ROUTE>')\ndef <FUNCTION>(body: <CLASS>):\n    <FUNCTION>()",
    "from <FROM> import router as inner\nrouter.include_router(inner, prefix=PREFIX)",
    "from <FROM> import router as inner\nrouter.register_blueprint(inner)",
    "ROOT_URLCONF = '<MODULE>'",
    "from django.urls import include, path\n"
    "urlpatterns = [path('x/', include('<MODULE>')), path('y', <FUNCTION>)]",
    "from pydantic import BaseModel\nclass <CLASS>(BaseModel):\n    <METHOD>: <CLASS>",
    "from django.db import models\n"
    "class <CLASS>(models.Model):\n    <METHOD> = models.ForeignKey('pkg.<CLASS>')",
    "from sqlalchemy.orm import DeclarativeBase\nclass <CLASS>(DeclarativeBase): ...",
    "from sqlalchemy.orm import relationship\n"
    "class <CLASS>(<CLASS>):\n    __tablename__ = '<NAME>'\n    to = relationship('<CLASS>')",
    "from celery import shared_task\n@shared_task(name='<NAME>')\ndef <FUNCTION>(): item.send(0)",
    "def <FUNCTION>():\n    <FUNCTION>.delay()\n    router.send_task('<NAME>')",
    "from django.dispatch import Signal\nitem = Signal()",
    "item.connect(<FUNCTION>)",
    "import pytest\n@pytest.fixture\ndef item():\n    return <CLASS>()",
    "from django.urls import path\nurlpatterns = [path('<NAME>', <FUNCTION>, name='<METHOD>')]",
    "from django.urls import reverse\ndef <FUNCTION>():\n    reverse('<METHOD>')",
    "INSTALLED_APPS = ['<MODULE>']\nMIDDLEWARE = ['<MODULE>.<NAME>']",
    "def <FUNCTION>():\n    <CLASS>.objects.filter(<METHOD>__<METHOD>=1)",
    "from ninja import Router\nrouter = Router()\nrouter.add_router('<ROUTE>', '<MODULE>.router')",
    "from litestar import Litestar, get\n"
    "item = Litestar([<FUNCTION>])\n@get('<ROUTE>')\ndef f(): ...",
    "class Test<CLASS>(<CLASS>):\n    __test__ = False\n    def test_it(self): ...",
    "from <FROM> import test_it",
    "from django.test import TestCase\n"
    "class <CLASS>(TestCase):\n    def setUp(self):\n        self.url = '<ROUTE>'",
    "class Test<CLASS>(<CLASS>):\n    def test_it(self):\n"
    "        self.assertRedirects(self.client.get(self.url), '<ROUTE>')",
    "from <FROM> import a_pb2_grpc\n"
    "class <CLASS>(a_pb2_grpc.<CLASS>Servicer):\n    def <RPC>(self): <FUNCTION>()",
    "import a_pb2_grpc\ndef <FUNCTION>():\n    a_pb2_grpc.<CLASS>Stub(item).<RPC>(1)",
    "import os, requests\nrequests.get(os.environ['<CLASS>'] + '<ROUTE>')",
    "import requests\nrequests.get('http://<FUNCTION>' + <FUNCTION>('<ROUTE>'))",
    "def <FUNCTION>(path):\n    return f'<ROUTE>{path}'",
    "def test_it(item):\n    item.<METHOD>()",
]
SCRIPT = ["#!/usr/bin/env python3", "#!/bin/sh", *PYTHON]
TYPESCRIPT = [
    "import { <NAME> } from '<SCRIPT>';",
    "import <NAME> from '<SCRIPT>';",
    "import * as a from '<SCRIPT>';\na.<FUNCTION>();",
    "export * from '<SCRIPT>';",
    "export { <NAME> as <NAME> } from '<SCRIPT>';",
    "export default <NAME>;",
    "import { <FUNCTION> as item } from '<LIBRARY>';\nitem();",
    "import router from '<LIBRARY>';\nrouter();",
    "export const <FUNCTION> = () => <FUNCTION>();",
    "export interface <CLASS> extends <CLASS> { <METHOD>(): <CLASS>; }",
    "import express from 'express';\nexport const router = express.Router();",
    "router.get('<ROUTE>', <FUNCTION>);",
    "import { router as b } from '<SCRIPT>';\nrouter.use('<ROUTE>', b);",
    "export function <FUNCTION>(it: <CLASS>) { <FUNCTION>(); it.<METHOD>(); }",
    "export class <CLASS> extends <CLASS> { <METHOD>() { this.<METHOD>(); } }",
    "fetch('<ROUTE><ROUTE>');",
    "fetch('<ROUTE>');",
    "fetch('http://<FUNCTION><ROUTE><ROUTE>');",
    "import 'grpc';\nrouter.addService(a.<CLASS>.service, { <METHOD>: <FUNCTION> });",
    "import 'grpc';\nimport * as pb from './a_pb';\nnew pb.<CLASS>Client(a).<METHOD>();",
    "export function <FUNCTION>(path) { return fetch('<ROUTE>' + path); }",
    "<FUNCTION>('<ROUTE>');",
    "export class <CLASS> implements <CLASS> { <METHOD>(url) { return fetch(url); } }",
    "export function <FUNCTION>(it: <CLASS>) { it.<METHOD>('<ROUTE>'); }",
    "export const proxy = { '<ROUTE>': { target: 'http://localhost<ROUTE>' } };",
    "export function <FUNCTION>(it) { if (it instanceof <CLASS>) it.<METHOD>(); }",
    "import { defineStore } from 'pinia';\n"
    "export const <FUNCTION> = defineStore('s', { actions: { <METHOD>() {} } });",
    "<FUNCTION>().<METHOD>();",
    "import.meta.glob('<SCRIPT>/**/*.ts');",
    "import { Controller, Get } from '@nestjs/common';\n"
    "@Controller('<ROUTE>') export class <CLASS> extends <CLASS> { @Get('<ROUTE>') run() {} }",
    "import { NestFactory } from '@nestjs/core';\n"
    "(await NestFactory.create(<CLASS>)).setGlobalPrefix('<ROUTE>');",
    "import { Column, Entity } from 'typeorm';\n"
    "@Entity() export class <CLASS> extends <CLASS> { @Column() <METHOD>: string; }",
    "import { Hono } from 'hono';\n"
    "export const router = new Hono().get('<ROUTE>', <FUNCTION>).route('<ROUTE>', <NAME>);",
    "import Fastify from 'fastify';\nFastify().register(<FUNCTION>, { prefix: '<ROUTE>' });",
    "export function <FUNCTION>(app) { app.get('<ROUTE>', <FUNCTION>); }",
    "import { Component } from '@angular/core';\n"
    "@Component({ selector: 'app-<FUNCTION>', templateUrl: './a.html', imports: [<CLASS>] })\n"
    "export class <CLASS> { <METHOD>() {} }",
    "import { provideRouter } from '@angular/router';\nprovideRouter(<NAME>);",
    "export const <NAME> = [{ path: '<ROUTE>', component: <CLASS>, children: <NAME> }];",
    "import { useMutation } from '@tanstack/react-query';\n"
    "useMutation({ mutationFn: <FUNCTION> }).mutate();",
    "import axios from 'axios';\nexport const item = axios.create({ baseURL: '<ROUTE>' });",
    "import axios from 'axios';\naxios.defaults.baseURL = '<ROUTE>';\naxios.get('<ROUTE>');",
    "item.interceptors.request.use((it) => ({ ...it, url: '<ROUTE>' + it.url }));",
    "export const <FUNCTION> = () => item.get(<NAME> ?? '<ROUTE>');",
    "import { PrismaClient } from '@prisma/client';\nexport const item = new PrismaClient();",
    "export function <FUNCTION>() { item.a.findMany(); item.b.create({}); }",
    "import { applyDecorators, Get } from '@nestjs/common';\n"
    "export const <FUNCTION> = (path) => applyDecorators(Get(path));",
    "import { Controller } from '@nestjs/common';\n"
    "@Controller() export class <CLASS> { @<FUNCTION>('<ROUTE>') <METHOD>() {} }",
    "router.get('/:id', <FUNCTION>);",
    "export default { methods: { <METHOD>() {} } };",
]
VUE = [
    "<script setup>import <CLASS> from '<SCRIPT>';\nfunction <METHOD>() { <FUNCTION>(); }</script>",
    "<template><<CLASS> @click='<METHOD>' />{{ <FUNCTION>() }}</template>",
    "<script>import item from '<SCRIPT>';\nexport default { mixins: [item] };</script>",
]
SVELTE = [
    "<script>import { <NAME> } from '<SCRIPT>';\nimport <CLASS> from './A.svelte';</script>",
    "<<CLASS> on:click={<FUNCTION>} />{#each $item as it}{it.<METHOD>()}{/each}",
]
PRISMA = ["model <CLASS> {\n  id Int @id\n  <METHOD> <CLASS>[]\n}"]
PROXY = ['{"<ROUTE>": {"target": "http://localhost", "pathRewrite": {"^<ROUTE>": "<ROUTE>"}}}']
GO = [
    "func <CLASS>(it *<CLASS>) *<CLASS> { <FUNCTION>(it.<METHOD>); return it.<METHOD>() }",
    "func <FUNCTION>(it func()) <CLASS> { it(); pkg.<CLASS>{}.<CLASS>(); item.<METHOD>() }",
    "func main() { <FUNCTION>(<FUNCTION>).<METHOD>(); pkg.<CLASS>(gin.New().Group(Prefix)) }",
    'type <CLASS> struct { <CLASS>; <METHOD> []pkg.<CLASS> `gorm:"x"` }',
    "type <CLASS> interface { <METHOD>() }",
    "type <CLASS> interface { pkg.<CLASS>; <CLASS>() }",
    "type <CLASS> = pkg.<CLASS>",
    "func (it <CLASS>) <METHOD>() { it.<METHOD>(); os.Getenv(Prefix) }",
    'func (it <CLASS>) <CLASS>() { http.Get(Prefix + "<ROUTE>") }',
    'func <CLASS>(r *gin.RouterGroup) { r.GET("<ROUTE>", <FUNCTION>) }',
    'func <FUNCTION>(path string) { http.Get(path); <FUNCTION>("<ROUTE>") }',
    "func <FUNCTION>() { pkg.Register<CLASS>Server(0, A{}); pkg.New<CLASS>Client(0).<RPC>() }",
    "func (it <CLASS>) <RPC>() {}",
    "var item = <FUNCTION>(nil)",
    "var _ <CLASS> = <CLASS>{}",
    'const Prefix = "<ROUTE>"',
    "//go:build linux",
]
GO_START = 'package pkg\nimport ("m/pkg"; "net/http"; "os"; "github.com/gin-gonic/gin")'
GO += [GO_START, GO_START.replace("package pkg", "package main")]
GO_MODULE = ["module m", "module m/pkg", "replace m/pkg => ./<FOLDER>", "require gorm.io/gorm v1"]
RUST = ["mod <NAME>;", "use crate::<NAME>::{<NAME>, <NAME>};", "/// <NAME>\nfn <FUNCTION>() {}"]
C = ['#include "<NAME>.h"', "int <FUNCTION>(void);", "struct <CLASS> { int <METHOD>() {} };"]
JAVA = [
    "package <FUNCTION>;",
    "import <FUNCTION>.<CLASS>;",
    "import <FUNCTION>.*;",
    "import static <FUNCTION>.<CLASS>.*;",
    "import org.springframework.web.bind.annotation.*;",
    "public class <CLASS> extends <CLASS> { public <CLASS> <METHOD>() { <METHOD>().<METHOD>(); } }",
    'public interface <CLASS> { <CLASS> <METHOD>(int n); String P = "<ROUTE>"; }',
    "public class <CLASS> implements <CLASS> { public static void <METHOD>(long n) { run(1); } }",
    "class <CLASS> { class <CLASS> {} <CLASS>(int n) {} <CLASS> it = new <CLASS>(1) {}; }",
    "record <CLASS>(<CLASS> <METHOD>) { void go(java.util.List<<CLASS>> all) {\n"
    "all.forEach(it -> it.<METHOD>()); all.forEach(<CLASS>::<METHOD>); } }",
    "@lombok.Data @javax.persistence.Entity\n"
    "class <CLASS> extends <CLASS> { @javax.persistence.ManyToOne <CLASS> <METHOD>; }",
    "@RestController @RequestMapping(<CLASS>.P)\n"
    'class <CLASS> extends <CLASS> { @GetMapping("<ROUTE>") void <METHOD>() {} }',
    '@javax.ws.rs.Path("<ROUTE>") class <CLASS> {\n'
    '@javax.ws.rs.GET void run() {} @javax.ws.rs.Path("y") <CLASS> save() {} }',
    "class <CLASS> { org.springframework.web.client.RestTemplate it;\n"
    'void <METHOD>() { it.getForObject("http://<FUNCTION>" + <CLASS>.P + "<ROUTE>", null); } }',
    "class <CLASS> extends f.<CLASS>Grpc.<CLASS>ImplBase { f.<CLASS>Grpc.<CLASS>Stub it;\n"
    "void <METHOD>() { it.<METHOD>(); } }",
    "class <CLASS> extends <CLASS> { @org.junit.Test void <METHOD>() { new <CLASS>().run(); } }",
]
SPRING = ["server.servlet.context-path=<ROUTE>"]
GRADLE = ["implementation project(':<FOLDER>')"]
PROTO = [
    "package <FUNCTION>;",
    'import public "<FUNCTION>.proto";',
    "message M<CLASS> { repeated M<CLASS> <METHOD> = 1; }",
    "service <CLASS> { rpc <RPC>(M<CLASS>) returns (M<CLASS>); }",
]
COMPOSE = [
    "---\nservices:\n  <FUNCTION>: {build: <FOLDER>, environment: [<CLASS>=http://<FUNCTION>]}",
    "---\nservices:\n  <FUNCTION>: {image: pkg}\n  <FUNCTION>: {build: web}",
    "---\napiVersion: v1\nkind: Pod\nmetadata: {name: <FUNCTION>}\n"
    "spec: {containers: [{image: <NAME>}]}",
]
HTML = ["<app-<FUNCTION> (click)='<METHOD>()' />"]
NUXT = ["export default { srcDir: '<FOLDER>', imports: { dirs: ['<FOLDER>'] } };"]
JAVASCRIPT = ["const { <NAME> } = require('<SCRIPT>');", "exports.<FUNCTION> = () => <NAME>();"]
MARKDOWN = ["# <NAME>", "See `<MODULE>.<NAME>` and [this](<NAME>.py)."]
PYPROJECT = [
    "[tool.pytest.ini_options]\npython_files = '<NAME>.py'\npython_functions = '<FUNCTION>'",
    "[project]\nname = 'p'\n[project.scripts]\nrun = '<MODULE>:<FUNCTION>'",
    "[tool.setuptools.packages.find]\nwhere = ['<FOLDER>']",
]
TSCONFIG = [
    '{"compilerOptions": {"baseUrl": "<FOLDER>"}}',
    '{"compilerOptions": {"paths": {"@/*": ["./<FOLDER>/*"]}}}',
    '{"extends": "../tsconfig.json"}',
]
PACKAGE = ['{"name": "lib", "main": "<SCRIPT>"}']
IGNORE = ["<NAME>.py", "<FOLDER>/", "sub", "!a.py", "*.ts"]

# What a name may be, as one definition.
KINDS = {
    ".py": ["def {}():\n    g()", "class {}:\n    def __init__(self):\n        g()", "{} = g"],
    ".ts": ["export function {}() {{ g(); }}", "export class {} {{}}", "export const {} = 1;"],
}
DEFINITION = re.compile(r"(?:def|class|export (?:function|class|const)) (\w+)|(\w+) =")

_TEMPLATES = {
    ".go": GO, "go.mod": GO_MODULE,
    ".java": JAVA, ".properties": SPRING, ".gradle": GRADLE,
    ".rs": RUST, ".h": C,
    ".proto": PROTO, ".yaml": COMPOSE, "Dockerfile": ["FROM scratch"],
    "/tool": SCRIPT, ".ipynb": [*PYTHON, "%time <FUNCTION>()", "%%bash"],
    ".svelte": SVELTE, ".prisma": PRISMA, "proxy.conf.json": PROXY,
    ".vue": VUE, ".html": HTML, "nuxt.config.ts": NUXT,
    ".gitignore": IGNORE, "pyvenv.cfg": ["home = /"],
    ".py": PYTHON, ".pyi": PYTHON, ".ts": TYPESCRIPT, ".js": JAVASCRIPT, ".md": MARKDOWN,
    ".toml": PYPROJECT, "tsconfig.json": TSCONFIG, "package.json": PACKAGE,
}  # fmt: skip

FOLDERS = ["pkg", "pkg/sub", "a", "src", "src/pkg", "web", "web/lib", "lib"]
PATHS = [
    *("go.mod", "pkg/go.mod", "a.go", "pkg/a.go", "pkg/b_windows.go", "pkg/a_test.go", "lib/a.go"),
    *("src/main/java/f/A.java", "src/main/java/f/B.java", "src/main/java/g/B.java", "A.java"),
    *("src/test/java/f/B.java", "lib/src/main/java/g/A.java", "web/src/main/java/g/A.java"),
    *("src/main/resources/application.properties", "build.gradle", "lib/build.gradle"),
    *("src/lib.rs", "src/a.rs", "src/a/b.rs", "a.h", "lib/b.h"),
    *("f.proto", "pkg/f.proto", "web/g.proto", "compose.yaml", "pkg/Dockerfile"),
    *("pkg/tool", "lib/tool", "a.ipynb", "pkg/b.ipynb"),
    *("web/A.svelte", "web/B.svelte", "web/a.prisma", "web/b.prisma", "web/proxy.conf.json"),
    *("web/nuxt.config.ts", "web/pages/a.vue", "web/components/A.vue", "web/a.html"),
    *("a.py", "b.py", "pkg/a.py", "pkg/b.py", "pkg/__init__.py", "pkg/sub/a.py", "pkg.py"),
    *("pkg/sub/__init__.py", "a/__init__.py", "src/pkg/a.py", "src/b.py", "json.py", "pkg/a.pyi"),
    *("pkg/models.py", "conftest.py", "pkg/test_a.py", "__init__.py", "pyproject.toml"),
    *("pkg/pyproject.toml", "README.md", "tsconfig.json", "web/tsconfig.json", "web/a.ts"),
    *("web/b.ts", "web/b.js", "web/lib.ts", "web/lib/a.ts", "web/lib/index.ts"),
    *("web/lib/package.json", ".gitignore", "pkg/.gitignore", "pkg/sub/pyvenv.cfg"),
]

# Each file is a list of blocks. These start out well linked, and lack a few things.
STARTS = {
    "go": {
        "go.mod": ["module m", "require gorm.io/gorm v1"],
        "a.go": [
            GO[-1],
            'const Prefix = "/x"',
            "func main() { pkg.B(gin.New().Group(Prefix)); f(pkg.A{}) }",
            "type B interface { A() }",
            "func f(it B) { it.A() }",
        ],
        "pkg/a.go": [GO_START, "type A struct{}", 'func B(r *gin.RouterGroup) { r.GET("/y", g) }'],
        "pkg/b_windows.go": [GO_START, 'func (A) A() { http.Get("/x/y") }', "func g() { f() }"],
    },
    "classes": {
        "pkg/__init__.py": ["from .a import *", "from .sub.a import g"],
        "pkg/a.py": ["class A:\n    def save(self): ...", "def f() -> A:\n    return A()"],
        "pkg/b.py": ["from . import A, f", "class B(A): ...", "item = B()"],
        "a.py": ["from pkg.b import B, item", "class A(B):\n    def run(self): self.save()"],
        "b.py": ["import json, pkg", "from a import *", "pkg.g()", "pkg.f().run()", "item.save()"],
    },
    "services": {
        "a.py": [
            "from fastapi import FastAPI\nrouter = FastAPI()",
            "from b import PREFIX",
            "from pkg.a import router as inner\nrouter.include_router(inner, prefix=PREFIX)",
        ],
        "b.py": [
            "PREFIX = '/x'",
            "from pydantic import BaseModel\nclass A(BaseModel):\n    n: int",
        ],
        "pkg/a.py": [
            "from fastapi import APIRouter\nrouter = APIRouter()",
            "from .b import B, g",
            "@router.get('/y')\ndef f(body: B):\n    g()",
        ],
        "pkg/b.py": ["from b import A", "class B(A):\n    other: A", "def g(): ..."],
        "web/a.ts": ["fetch('/x/y');"],
    },
    "systems": {
        "f.proto": ["message MA {}", "service A { rpc Run(MA) returns (MA); }"],
        "pkg/f.proto": ["message MA {}", "service A { rpc Run(MA) returns (MA); }"],
        "compose.yaml": [
            "---\nservices:\n  f: {build: pkg}\n  g: {build: src}\n  web: {build: web}"
        ],
        "pkg/a.py": [
            "import a_pb2_grpc\nclass A(a_pb2_grpc.AServicer):\n    def Run(self): ...",
            "from fastapi import FastAPI\nrouter = FastAPI()",
            "@router.get('/x/y')\ndef f(): ...",
        ],
        "src/b.py": [
            "from fastapi import FastAPI\nrouter = FastAPI()",
            "import a_pb2_grpc\n@router.get('/x/y')\ndef g():\n    a_pb2_grpc.AStub(0).Run(1)",
        ],
        "web/a.ts": ["fetch('http://g/x/y');"],
    },
    "java": {
        "src/main/java/f/A.java": [
            "package f;",
            "import g.B;",
            "import org.springframework.web.bind.annotation.*;",
            "@RestController @RequestMapping(B.P)\n"
            'public class A extends B { @GetMapping("/y") void run() { save(1).run(); } }',
        ],
        "src/main/java/g/B.java": ["package g;", "public class B implements A {}"],
        "lib/src/main/java/g/A.java": [
            "package g;",
            'public interface A { f.A save(int n); String P = "/x"; }',
        ],
        "lib/build.gradle": [],
    },
    "channels": {
        "a.py": [
            "from celery import Celery\nrouter = Celery()",
            "from django.dispatch import Signal\nitem = Signal()",
            "@router.task(name='f')\ndef f():\n    item.send(None)",
        ],
        "b.py": ["from a import item, router", "from pkg.a import A, g", "item.connect(g)"],
        "pkg/a.py": ["class A:\n    def run(self): ...", "def g(it: A):\n    it.run()"],
        "pkg/b.py": ["from b import *", "class B(A):\n    def run(self): router.send_task('f')"],
    },
    "workflows": {
        "a.py": ["from b import f", "if __name__ == '__main__':\n    f()"],
        "b.py": ["from pkg.a import A, g", "def f():\n    g()\n    A()"],
        "pkg/a.py": ["def g(): ...", "class A: ..."],
    },
    "other files": {
        "a.py": ["def f(): ...", "class A:\n    def run(self): ..."],
        "lib/tool": ["#!/usr/bin/env python3", "from a import f, g", "f(), g()"],
        "a.ipynb": ["from a import *", "%time f()", "def g():\n    A().run()"],
    },
    "libraries": {
        "web/a.ts": ["import { f as item } from 'lodash';\nitem();"],
        "web/b.ts": ["import router from 'lodash.f';\nrouter();"],
    },
    "pages": {
        "web/nuxt.config.ts": ["export default { imports: { dirs: ['lib'] } };"],
        "web/pages/a.vue": ["<template><A /><B /></template>"],
        "web/components/A.vue": ["<template>{{ f() }} {{ g() }}</template>"],
        "web/lib/a.ts": ["export function f() { fetch('/x/y'); }"],
    },
    "clients": {
        "web/a.prisma": ["model A {\n  id Int @id\n  run B[]\n}"],
        "web/lib.ts": [
            "import express from 'express';\nexport const router = express.Router();",
            "import { PrismaClient } from '@prisma/client';\nconst item = new PrismaClient();",
            "export function f() { item.a.findMany(); item.b.create({}); }",
            "router.get('/x/y', f);",
        ],
        "web/a.ts": [
            "import axios from 'axios';\nexport const item = axios.create({ baseURL: '/x' });"
        ],
        "web/b.ts": ["import { item } from './a';", "export const g = () => item.get('/y');"],
        "web/A.svelte": ["<script>import { g } from './b';</script>", "<a on:click={g} />"],
    },
    "scripts": {
        "web/tsconfig.json": ['{"compilerOptions": {"paths": {"@/*": ["./*"]}}}'],
        "web/a.ts": ["import { f, g, A } from '@/lib';", "export class B extends A {}", "f(g());"],
        "web/b.ts": ["import { B } from './a';", "export function g(it: B) { it.save(); }"],
        "web/lib/index.ts": ["export * from './a';"],
        "web/lib/a.ts": ["export function f() {}", "export class A { save() {} }"],
    },
}


def content_of(path, blocks):
    """In a notebook, each block is a cell."""
    if not path.endswith(".ipynb"):
        return "".join(f"{block}\n" for block in blocks)
    cells = [{"cell_type": "code", "source": it.splitlines(keepends=True)} for it in blocks]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1)


def templates_for(path):
    return next(templates for ending, templates in _TEMPLATES.items() if path.endswith(ending))


@st.composite
def blocks(draw, path):
    """A statement or two that suit the file at `path`."""
    template = draw(st.sampled_from(templates_for(path)))
    return re.sub(r"<([A-Z]+)>", lambda slot: draw(st.sampled_from(POOLS[slot[1]])), template)


def words_like(word):
    """The other words of the narrowest pool that holds this one."""
    pool = min((pool for pool in POOLS.values() if word in pool), key=len, default=[])
    return [other for other in pool if other != word]
