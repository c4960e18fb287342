"""The projects that a history starts from."""

from tests.histories.templates import GO, GO_START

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
    "commands": {
        "go.work": ["use .", "use ./pkg"],
        "go.mod": ["module m"],
        "pkg/go.mod": ["module m/pkg"],
        "a.go": [
            GO[-1],
            'var A = &cobra.Command{Use: "run"}',
            "func init() { A.AddCommand(pkg.B()) }",
        ],
        "pkg/a.go": [
            GO_START,
            'func B() *cobra.Command { it := &cobra.Command{Use: "save"}\n'
            "it.AddCommand(A); return it }",
            "func g() {}",
        ],
        "pkg/b_windows.go": [GO_START, 'var A = &cobra.Command{Use: "run", Run: g}'],
    },
    "outlines": {
        "a.rb": ["require 'a'", "require_relative 'b'"],
        "lib/a.rb": ["def f; end"],
        "a.sh": ['source "$(dirname "$0")/b.sh"', 'source "$(dirname "$0")/lib/a.sh"'],
        "b.sh": ["f() { :; }"],
        "B.php": ["<?php use f\\A; ?>", "<?php require __DIR__ . '/A.php'; ?>"],
        "lib/A.php": ["<?php namespace f; ?>", "<?php class A {} ?>"],
        "lib/B.kt": ["package g", "import f.A"],
        "A.kt": ["package f", "class A"],
    },
    "outlined servers": {
        "f.proto": ["message MA {}", "service A { rpc Run(MA) returns (MA); }"],
        "A.cs": ["class B : A.ABase { void Run() {} }"],
        "b.rb": ["class B < A::Service\n  def run; end\nend"],
        "lib/a.cc": ['#include "a.h"', "class B : public A::Service { void Run(); };"],
        "include/a.h": ["int f(void);"],
        "src/lib.rs": ["mod a;", "use crate::a::{b, f};"],
        "src/a.rs": ["mod b;"],
        "src/a/b.rs": ["use crate::a::{f, g};"],
    },
    "spring": {
        "pom.xml": [
            "<project><artifactId>f</artifactId><dependencies>\n"
            "<dependency><artifactId>g</artifactId></dependency></dependencies></project>"
        ],
        "lib/pom.xml": ["<project><artifactId>g</artifactId></project>"],
        "src/main/resources/application.yml": [
            "server.servlet.context-path: /x",
            "a.url: http://g/x",
        ],
        "lib/src/main/java/g/A.java": [
            "package g;",
            "import org.springframework.web.bind.annotation.*;",
            '@RestController public class A { @GetMapping("/y") void run() {} }',
        ],
        "src/main/java/f/B.java": [
            "package f;",
            "import org.springframework.web.bind.annotation.*;",
            '@org.springframework.cloud.openfeign.FeignClient(url = "${a.url}")\n'
            'interface B { @GetMapping("/y") void save(); }',
        ],
    },
    "django": {
        "pkg/models.py": [
            "from django.db import models",
            "class B(models.Manager):\n    def run(self): ...",
            "class A(models.Model):\n    objects = B()",
        ],
        "pkg/a.py": [
            "from .models import A",
            "from rest_framework.viewsets import ModelViewSet\n"
            "class B(ModelViewSet):\n    queryset = A.objects.all()",
            "def g():\n    A.objects.run()",
        ],
        "b.py": [
            "from pkg.a import A, B, g",
            "from rest_framework.routers import SimpleRouter\n"
            "router = SimpleRouter()\nrouter.register('a', B)\nurlpatterns = router.urls",
            "from django.db.models.signals import post_save\npost_save.connect(g, sender=A)",
        ],
        "pkg/management/commands/a.py": [
            "from pkg.models import A",
            "from django.core.management import BaseCommand\n"
            "class Command(BaseCommand):\n    def handle(self): A().save()",
        ],
    },
    "react": {
        "web/package.json": ['{"dependencies": {"next": "15"}}'],
        "web/app/x/page.tsx": ["export { default } from '../../a';"],
        "web/app/x/y/route.ts": ["export function GET() {}"],
        "web/a.tsx": ["export default function A() { fetch('/x/y'); }"],
        "web/lib/b.tsx": [
            "import A from '../a';",
            "import { createBrowserRouter } from 'react-router';\n"
            "createBrowserRouter([{ path: '/y', element: <A /> }]);",
        ],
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
