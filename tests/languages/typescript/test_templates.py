"""Templates that are cut short, garbled or huge."""

import cProfile
import random

import pytest

from recon_tasks.languages.typescript import TypeScript
from recon_tasks.languages.typescript.extraction.templates import angular, svelte, vue

SAMPLES = {
    "vue": """<template>
<li v-for="({ a }, i) in rows" :key='a' #cell="{ b }" @click="go(a); n++">{{ a < b }}</li>
</template><script>
export default defineComponent({ components: { A }, methods: { go() { this.go(); } } });
</script>""",
    "svelte": """<script lang="ts">let a = $b;</script>
{#each rows as { a }, i (a)}<Row {a} on:click={() => `${a}`} t="x {a}" />{:else}{@const b = 1}
{/each}{#await p then v}{v}{/await}""",
    "html": """@for (a of rows | sort: by; track a) { <b #it (click)="go()" [x]="a ? b : c"></b> }
@let n = 1; <i *ngIf="a as b; else other" t="{{ b }}">{n, plural, other {{{n}}}}</i>""",
    "ts": """import { Component, NgModule } from "@angular/core";
import { RouterModule, Routes } from "@angular/router";
@Component({ template: `<b (click)="go()">`, imports: [...A] }) export class B { ngOnInit() {} }
const r: Routes = [...s, { path: "a", loadChildren: () => import("a").then((m) => m.A) }];
@NgModule({ imports: [RouterModule.forChild(r as any)] }) class C {}""",
    "tsx": """import { Route, useRoutes } from "react-router";
const a = <Route path={"a"} element={<A />}>{b && <Route index><B /></Route>}</Route>;
useRoutes([{ path: "*", lazy() { return import("./c"); } }]);""",
    "ts layout": """export default defineNuxtConfig({ components: { dirs: [{ path: "a" }, ...b] },
imports: { dirs: ["c"] }, alias: { d: "e" } } as F);""",
}
TRANSLATORS = {
    "vue": lambda text: vue.translate(text)[0],
    "svelte": svelte.translate,
    "html": angular.translate,
}


@pytest.mark.parametrize("dialect", SAMPLES)
def test_a_damaged_file_is_still_read(dialect):
    sample, chance = SAMPLES[dialect], random.Random(0)
    assert not TypeScript().extract(sample.encode(), dialect).problems
    for _ in range(300):
        start = chance.randrange(len(sample))
        end = start + chance.choice([1, 1, 3, 10, 1000])
        text = sample[:start] + chance.choice(["", "", *"<>{}()'\"`é\n\0"]) + sample[end:]
        assert TypeScript().extract(text.encode(), dialect).body, text


@pytest.mark.parametrize("dialect", TRANSLATORS)
def test_a_translation_keeps_the_number_of_lines(dialect):
    sample = SAMPLES[dialect]
    translation = TRANSLATORS[dialect](sample)
    assert (translation.code.count("\n"), translation.unread) == (sample.count("\n"), [])


@pytest.mark.parametrize("dialect", TRANSLATORS)
@pytest.mark.parametrize(
    "piece", ["<a>", "</b><a>", "{{ a }}", "{{", "{", "<a b='", "@if (", "<!--"]
)
def test_work_grows_no_faster_than_the_template(dialect, piece):
    def calls(count):
        with cProfile.Profile() as profile:
            TRANSLATORS[dialect]("<template>" + piece * count)
        return sum(entry.callcount for entry in profile.getstats())

    calls(1)
    assert calls(400) < 2.2 * calls(200)
