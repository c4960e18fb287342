"""`impact` follows a model's members through templates and untyped code, and no further."""

import pytest

from tests.sandbox import Sandbox

SHOP = {
    "settings.py": 'ROOT_URLCONF = "shop.views"\n',
    "shop/__init__.py": "",
    "shop/models.py": """
        from django.db import models
        from pydantic import BaseModel

        class Label(BaseModel):
            @property
            def big_text(self): ...

        class Manager(models.Manager):
            def make(self):
                order = Order()
                order.code = "new"

        def seed():
            Manager().make()

        class Order(models.Model):
            objects = Manager()
            total = models.IntegerField(default=0)
            note = models.TextField(blank=True)
            code = models.TextField(blank=True)

            class Meta:
                indexes = [models.Index(fields=["note"])]

            def __str__(self): return self.code
            def net_total(self): return self.total
            def label(self): ...
            def clean(self): ...
        """,
    "shop/tags.py": """
        from django import template
        register = template.Library()

        @register.filter
        def money(value): ...

        def date(value): ...
        """,
    "shop/views.py": """
        from django.contrib import admin
        from django.shortcuts import render
        from django.urls import path
        from shop.models import Order

        def page(request):
            return render(request, "shop/page.html", {"order": Order.objects.first()})

        def plain(request):
            return render(request, "shop/plain.html", {"order": Order.objects.first()})

        def untyped(request):
            # request.order.total
            return request.order.note, request.cart.total

        @admin.register(Order)
        class Orders(admin.ModelAdmin):
            list_display = ["label"]

        urlpatterns = [
            path("page/", page), path("plain/", plain), path("untyped/", untyped),
            path("v1/page/<int:n>", plain), path("page/all", untyped),
        ]
        """,
    "shop/templates/shop/page.html": '{% extends "base.html" %}',
    "shop/templates/shop/plain.html": "order.note {{ cart.note|date }}",
    "templates/base.html": '{% include "sum.html" %}',
    "templates/sum.html": '{{ it.net_total|money }}{{ it.big_text }} {% include "base.html" %}',
    "shop/tests.py": """
        from django.test import TestCase
        from shop.models import Label, Order

        class Shop(TestCase):
            def setUp(self): self.order, self.label = Order.objects.create(), Label()
            def test_page(self): self.client.get("/page/")
            def test_plain(self): self.client.get("/plain/")
            def test_untyped(self): self.client.get("/untyped/")
            def test_version(self): self.client.get(f"/v{self.number}/page/{self.n}")
        """,
}
EVERY = {"page", "plain", "untyped", "version"}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("shop")).write(SHOP)


@pytest.mark.parametrize(
    ("target", "tests"),
    [
        ("Order.total", {"page"}),
        ("Order.note", {"untyped"}),
        ("Order.code", set()),
        ("Order.label", set()),
        ("Label.big_text", {"page"}),
        ("money", {"page"}),
        ("tags.date", set()),
        ("Order.clean", EVERY),
        ("Order.__str__", EVERY),
        ("views.plain", {"plain", "version"}),
        ("views.untyped", {"untyped"}),
    ],
)
def test_the_tests_that_a_change_selects(shop, target, tests):
    assert {it.rpartition("_")[2] for it in shop.project.impact(target).pytest} == tests


def test_a_step_by_name_is_not_certain(shop):
    def steps(target):
        return {(it.name, it.via, it.certain) for it in shop.project.impact(target).symbols}

    assert ("page", "template", False) in steps("net_total")
    assert ("untyped", "names", False) in steps("Order.note")
    assert ("Orders", "uses", True) in steps("Order.label")
