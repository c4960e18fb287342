"""The blocks that generated files are made of. Each `<SLOT>` is filled from its pool."""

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
    "from fastapi import Depends\n@router.post('<ROUTE>')\ndef <FUNCTION>(it=Depends(<NAME>)): ...",
    "from starlette.applications import Starlette\nfrom starlette.routing import Mount, Route\n"
    "router = Starlette(routes=[Route('<ROUTE>', <FUNCTION>), Mount('<ROUTE>', item)])",
    "from flask_restful import Api\nApi(router).add_resource(<CLASS>, '<ROUTE>')",
    "from rest_framework.routers import SimpleRouter\n"
    "router = SimpleRouter()\nrouter.register('<NAME>', <CLASS>)\nurlpatterns = router.urls",
    "from rest_framework.viewsets import ModelViewSet\n"
    "class <CLASS>(ModelViewSet):\n    queryset = <CLASS>.objects.all()",
    "from rest_framework.serializers import ModelSerializer\nclass <CLASS>(ModelSerializer):\n"
    "    class Meta:\n        model = <CLASS>\n        fields = ['<METHOD>']",
    "from django.db import models\nclass <CLASS>(models.Model):\n    objects = <CLASS>()",
    "from django.db import models\nclass <CLASS>(models.Manager):\n    def <METHOD>(self): ...",
    "from django.db.models.signals import post_save\npost_save.connect(<FUNCTION>, sender=<CLASS>)",
    "from django.core.management import BaseCommand\n"
    "class Command(BaseCommand):\n    def handle(self): <CLASS>.objects.<METHOD>()",
    "from sqlalchemy import event\nevent.listen(<CLASS>, 'after_insert', <FUNCTION>)",
    "from sqlalchemy.orm import Session\ndef <FUNCTION>(it: Session):\n    it.add(<CLASS>())",
    "from dataclasses import dataclass\n@dataclass\nclass <CLASS>:\n    <METHOD>: list[<CLASS>]",
    "import factory\nclass <CLASS>(factory.Factory):\n    class Meta:\n        model = <CLASS>",
    "import rq\nrq.Queue().enqueue('<MODULE>.<FUNCTION>')",
    "import typer\nrouter = typer.Typer()\nrouter.add_typer(<MODULE>.router, name='<NAME>')",
    "@router.command()\ndef <FUNCTION>(): ...",
    "from setuptools import setup\n"
    "setup(entry_points={'console_scripts': ['run = <MODULE>:<FUNCTION>']})",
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
    "export function GET() { <FUNCTION>(process.env.<CLASS>); }",
    "export function load() { <FUNCTION>(); }",
    "import { test } from 'vitest';\ntest('<NAME>', () => <FUNCTION>());",
    "import { createRouter } from 'vue-router';\ncreateRouter({ routes: <NAME> });",
    "import { NgModule } from '@angular/core';\n"
    "@NgModule({ declarations: [<CLASS>], imports: [<CLASS>] }) export class <CLASS> {}",
    "import { HttpClient } from '@angular/common/http';\n"
    "export class <CLASS> { constructor(private it: HttpClient) {}\n"
    "<METHOD>() { this.it.get('<ROUTE>'); } }",
    "import createClient from 'openapi-fetch';\n"
    "export const item = createClient({ baseUrl: '<ROUTE>' });\nitem.GET('<ROUTE>');",
]
JSX = [
    "import <CLASS> from '<SCRIPT>';",
    "export default function <CLASS>() { return <<CLASS> onClick={<FUNCTION>} />; }",
    "import { createBrowserRouter } from 'react-router';\n"
    "createBrowserRouter([{ path: '<ROUTE>', element: <<CLASS> />, children: <NAME> }]);",
    "import { createFileRoute } from '@tanstack/react-router';\n"
    "export const Route = createFileRoute('<ROUTE>')({ component: <CLASS> });",
    *TYPESCRIPT[:6],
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
    'var <CLASS> = &cobra.Command{Use: "<METHOD>", Run: <FUNCTION>}',
    "func <CLASS>() *cobra.Command { return &cobra.Command{Use: Prefix, RunE: func() {}} }",
    "func init() { <CLASS>.AddCommand(pkg.<CLASS>, pkg.<CLASS>()) }",
    'func <CLASS>() chi.Router { r := chi.NewRouter(); r.Mount("<ROUTE>", <CLASS>()); return r }',
    'func (it <CLASS>) <CLASS>(r chi.Router) { r.Get("<ROUTE>", it.<METHOD>) }',
    'func <CLASS>(e *echo.Group) { pkg.<CLASS>(e.Group(Prefix)); e.GET("<ROUTE>", <FUNCTION>) }',
    'func <CLASS>(r *mux.Router) { r.Path(pkg.Prefix).Methods("GET").Handler(<CLASS>{}) }',
    'func init() { http.HandleFunc("GET " + Prefix, <FUNCTION>) }',
    "func init() { for _, it := range []<CLASS>{{Prefix, f}} { http.Handle(it.run, it.save) } }",
    "func <FUNCTION>[T any](it T) T { <FUNCTION>(<CLASS>{}).<METHOD>(); return it }",
    'func <FUNCTION>(name string) string { os.Getenv(name); return <FUNCTION>("<CLASS>") }',
    'func (<CLASS>) TableName() string { return "<NAME>" }',
    "type <CLASS> struct { pkg.Unimplemented<CLASS>Server }",
    "func TestMain(m *testing.M) {}",
    "func Test<CLASS>(t *testing.T) { <FUNCTION>() }",
]
GO_START = (
    'package pkg\nimport ("m/pkg"; "net/http"; "os"; "github.com/gin-gonic/gin"\n'
    '"github.com/go-chi/chi"; "github.com/gorilla/mux"; "github.com/labstack/echo"\n'
    '"github.com/spf13/cobra")'
)
GO += [GO_START, GO_START.replace("package pkg", "package main")]
GO_MODULE = ["module m", "module m/pkg", "replace m/pkg => ./<FOLDER>", "require gorm.io/gorm v1"]
GO_WORK = ["use ./<FOLDER>", "use ./pkg", "replace m/pkg => ./<FOLDER>"]
RUST = ["mod <NAME>;", "use crate::<NAME>::{<NAME>, <NAME>};", "/// <NAME>\nfn <FUNCTION>() {}"]
C = ['#include "<NAME>.h"', "int <FUNCTION>(void);", "struct <CLASS> { int <METHOD>() {} };"]
CPP = [*C, "#include <<NAME>.h>", "class <CLASS> : public <CLASS>::Service { void <RPC>(); };"]
C_SHARP = ["namespace <FUNCTION>;", "class <CLASS> : <CLASS>.<CLASS>Base { void <RPC>() {} }"]
KOTLIN = [
    "package <FUNCTION>",
    "import <FUNCTION>.<CLASS>",
    "class <CLASS> : <CLASS>Grpc.<CLASS>ImplBase() {\nfun <METHOD>() {}\n}",
]
PHP = [
    "<?php namespace <FUNCTION>; ?>",
    "<?php use <FUNCTION>\\<CLASS>; ?>",
    "<?php require __DIR__ . '/<CLASS>.php'; ?>",
    "<?php class <CLASS> { function <METHOD>() {} } ?>",
]
RUBY = [
    "require '<NAME>'",
    "require_relative '<SCRIPT>'",
    "class <CLASS> < <CLASS>::Service\n  def <METHOD>; end\nend",
]
SHELL = ['source "$(dirname "$0")/<SCRIPT>.sh"', "# <NAME>\n<FUNCTION>() { :; }"]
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
    "class <CLASS> { @org.springframework.context.event.EventListener void run(<CLASS> it) {} }",
    "class <CLASS> { org.springframework.context.ApplicationEventPublisher it;\n"
    "void <METHOD>() { it.publishEvent(new <CLASS>()); } }",
    '@org.springframework.cloud.openfeign.FeignClient(url = "${a.url}")\n'
    'interface <CLASS> extends <CLASS> { @GetMapping("<ROUTE>") void <METHOD>(); }',
    "import org.springframework.web.client.RestClient;",
    'class <CLASS> { @Bean RestClient it() { return RestClient.create("http://g<ROUTE>"); } }',
    'class <CLASS> { RestClient it; void <METHOD>() { it.get().uri("<ROUTE>"); } }',
    '@javax.ws.rs.ApplicationPath("<ROUTE>") class <CLASS> {}',
    "class <CLASS> { public static void main(String[] all) { System.getenv(<CLASS>.P); } }",
]
SPRING = ["server.servlet.context-path=<ROUTE>", "a.url=http://<FUNCTION><ROUTE>"]
SPRING_YAML = [it.replace("=", ": ") for it in SPRING]
MAVEN = [
    "<project><artifactId><FUNCTION></artifactId><dependencies>\n"
    "<dependency><artifactId><FUNCTION></artifactId></dependency></dependencies></project>"
]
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
    "---\napiVersion: v1\nkind: Pod\nmetadata: {name: <FUNCTION>, labels: {app: <CLASS>}}\n"
    "spec: {containers: [{image: pkg, envFrom: [{configMapRef: {name: <FUNCTION>}}]}]}",
    "---\napiVersion: v1\nkind: Service\nmetadata: {name: <NAME>}\n"
    "spec: {selector: {app: <CLASS>}}",
    "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: <FUNCTION>}\n"
    "data: {<CLASS>: 'http://<NAME>'}",
    "---\napiVersion: skaffold/v3\nkind: Config\n"
    "build: {artifacts: [{image: <NAME>, context: <FOLDER>}]}",
]
HTML = ["<app-<FUNCTION> (click)='<METHOD>()' />"]
NUXT = ["export default { srcDir: '<FOLDER>', imports: { dirs: ['<FOLDER>'] } };"]
SVELTE_KIT = ["export default { kit: { alias: { '@': '<FOLDER>' } } };"]
JAVASCRIPT = ["const { <NAME> } = require('<SCRIPT>');", "exports.<FUNCTION> = () => <NAME>();"]
MARKDOWN = ["# <NAME>", "See `<MODULE>.<NAME>` and [this](<NAME>.py)."]
PYPROJECT = [
    "[tool.pytest.ini_options]\npython_files = '<NAME>.py'\npython_functions = '<FUNCTION>'",
    "[project]\nname = 'p'\n[project.scripts]\nrun = '<MODULE>:<FUNCTION>'",
    "[tool.setuptools.packages.find]\nwhere = ['<FOLDER>']",
]
SETUP = ["[options]\npackage_dir =\n    =<FOLDER>", "[tool:pytest]\npython_files = <NAME>.py"]
PYTEST = ["[pytest]\npython_functions = <FUNCTION>", "[pytest]\npythonpath = <FOLDER>"]
TSCONFIG = [
    '{"compilerOptions": {"baseUrl": "<FOLDER>"}}',
    '{"compilerOptions": {"paths": {"@/*": ["./<FOLDER>/*"]}}}',
    '{"extends": "../tsconfig.json"}',
    '{"extends": "./base.json"}',
]
PACKAGE = ['{"name": "lib", "main": "<SCRIPT>"}', '{"dependencies": {"next": "15", "lib": "1"}}']
PNPM = ["packages: ['<FOLDER>', 'web/*']"]
IGNORE = ["<NAME>.py", "<FOLDER>/", "sub", "!a.py", "*.ts"]

_TEMPLATES = {
    ".go": GO, "go.mod": GO_MODULE, "go.work": GO_WORK,
    ".java": JAVA, ".properties": SPRING, ".yml": SPRING_YAML, ".gradle": GRADLE, "pom.xml": MAVEN,
    ".rs": RUST, ".h": C, ".c": C, ".cc": CPP,
    ".cs": C_SHARP, ".kt": KOTLIN, ".php": PHP, ".rb": RUBY, ".sh": SHELL,
    ".tsx": JSX, "svelte.config.js": SVELTE_KIT, "base.json": TSCONFIG, "pnpm-workspace.yaml": PNPM,
    "setup.cfg": SETUP, "pytest.ini": PYTEST,
    ".proto": PROTO, ".yaml": COMPOSE, "Dockerfile": ["FROM scratch"],
    "/tool": SCRIPT, ".ipynb": [*PYTHON, "%time <FUNCTION>()", "%%bash"],
    ".svelte": SVELTE, ".prisma": PRISMA, "proxy.conf.json": PROXY,
    ".vue": VUE, ".html": HTML, "nuxt.config.ts": NUXT,
    ".gitignore": IGNORE, "pyvenv.cfg": ["home = /"],
    ".py": PYTHON, ".pyi": PYTHON, ".ts": TYPESCRIPT, ".js": JAVASCRIPT, ".md": MARKDOWN,
    ".toml": PYPROJECT, "tsconfig.json": TSCONFIG, "package.json": PACKAGE,
}  # fmt: skip


def templates_for(path):
    return next(templates for ending, templates in _TEMPLATES.items() if path.endswith(ending))
