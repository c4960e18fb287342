"""Pages in workflows and in impact, from a click to the server."""

import pytest

SERVER = {
    "server.py": """
from fastapi import FastAPI
from pydantic import BaseModel
app = FastAPI()
class Cart(BaseModel):
    total: int
@app.get("/carts", response_model=Cart)
def carts(): ...
""",
    "web/api.ts": 'export function load() { return fetch("/carts"); }',
}
NUXT = {
    "web/nuxt.config.ts": "export default defineNuxtConfig({});",
    "web/pages/cart.vue": "<template><Total /></template>",
    "web/pages/about.vue": "<template><b /></template>",
    "web/components/Total.vue": """
<script setup>
import { load } from "~/api";
function open() { load(); }
</script>
<template><button @click="open" /></template>
""",
}
ANGULAR = {
    "web/total.html": '<button (click)="open()"></button>',
    "web/app.ts": """
import { Component } from "@angular/core";
import { provideRouter } from "@angular/router";
import { load } from "./api";
@Component({ selector: "app-total", templateUrl: "./total.html" })
class Total { open() { load(); } }
@Component({ template: "<app-total />", imports: [Total] })
class Cart {}
@Component({ template: "" })
class About {}
provideRouter([{ path: "cart", component: Cart }, { path: "about", component: About }]);
""",
}
REACT = {
    "web/app.tsx": """
import { createBrowserRouter } from "react-router";
import { load } from "./api";
function Total() { const open = () => load(); return <button onClick={open} />; }
const Cart = () => <Total />, About = () => <b />;
createBrowserRouter([{ path: "cart", Component: Cart }, { path: "about", Component: About }]);
""",
}


@pytest.mark.parametrize("front", [NUXT, ANGULAR, REACT], ids=["nuxt", "angular", "react"])
def test_a_field_reaches_the_page_whose_workflow_requests_it(sandbox, front):
    def steps():
        (page,) = [it for it in sandbox.project.workflows().results if it.name == "/cart"]
        return [step.id for step in page.steps]

    sandbox.write(SERVER | front)
    sandbox.build()
    (page,) = sandbox.project.impact("server.py::Cart.total").pages
    assert (page.name, page.kind) == ("/cart", "page")
    assert "web/api.ts::load" in page.chain
    assert steps()[-2:] == ["web/api.ts::load", "server.py::GET /carts"]

    sandbox.write({"web/api.ts": "export function load() {}"})
    sandbox.build()
    assert not sandbox.project.impact("server.py::Cart.total").pages
    assert steps()[-1] == "web/api.ts::load"
    sandbox.assert_equals_first_build()
