"""Small projects for the browser's tests."""

ODD_STEPS = {
    "shapes.py": """
        class Shape:
            def __init__(self): self.area()
            def area(self): ...
        class Square(Shape):
            def __init__(self): super().__init__()
            def area(self): return super().area()
        class Tile(Square):
            def area(self): return super().area()
        class Disc(Shape):
            def area(self): return super().area()
        def measure(shape: Shape): return shape.area()
        def report(): return measure(Tile())
        REPORTS = [report]
        def run(): return REPORTS
        import html.parser
        class Reader(html.parser.HTMLParser):
            def handle_data(self, data): report()
        def read(): return Reader()
    """,
    "retry.py": """
        def retry(action): return action()
        def send(): ...
        def fetch(): ...
        def upload(): retry(send)
        def download(): retry(fetch)
    """,
    "signals.py": "from django.dispatch import Signal, receiver\nsaved = Signal()\n"
    + "".join(f"def send_{n}(): saved.send(None)\n" for n in range(6))
    + "".join(f"@receiver(saved)\ndef hear_{n}(sender): ...\n" for n in range(2)),
    "api.py": """
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/items")
        def items(): return []
    """,
    "old/gone.py": "def gone(): ...\n",
    "old/kept.py": "def kept(): ...\n",
    "tests/conftest.py": "import os\n",
    "tests/test_shapes.py": """
        from shapes import Disc
        def test_area(): Disc().area()
        class Base:
            def test_shared(self): Disc()
        class TestOne(Base): ...
    """,
}

SYSTEM = {
    "compose.yaml": """
        services:
          web:
            build: web
          api:
            build: api
            environment:
              REDIS_URL: redis://cache:6379
          cache:
            image: redis
    """,
    "web/package.json": '{"dependencies": {"react": "19", "react-router-dom": "7"}}',
    "web/routes.tsx": """
        import { Route, Routes } from "react-router-dom";
        function order() { return fetch("/orders", { method: "POST" }); }
        function Checkout() { return <button onClick={() => order()}>Buy</button>; }
        export function App() {
          return <Routes><Route path="/checkout" element={<Checkout />} /></Routes>;
        }
    """,
    "web/tool.zig": "pub fn main() void {}\n",
    "api/settings.py": 'ROOT_URLCONF = "urls"\n',
    "api/urls.py": """
        from django.urls import path
        from views import About, Orders
        urlpatterns = [path("orders", Orders.as_view())]
        urlpatterns += [path("about", About.as_view())]
    """,
    "api/views.py": """
        from django.views.generic import TemplateView
        from rest_framework import permissions, views
        from tasks import fulfil
        class Orders(views.APIView):
            permission_classes = [permissions.IsAuthenticated]
            def post(self, request):
                fulfil.delay()
        class About(TemplateView):
            def get_context_data(self): return {}
    """,
    "api/tasks.py": """
        from celery import shared_task
        from events import shipped
        @shared_task
        def fulfil(): one()
        def one(): two()
        def two(): three()
        def three(): four()
        def four(): five()
        def five(): six()
        def six(): shipped.send(None)
        def a_function_with_a_name_so_long_that_no_panel_or_phone_has_room_for_all_of_it(): one()
    """,
    "api/events.py": """
        from django.dispatch import Signal, receiver
        from models import Receipt
        shipped = Signal()
        @receiver(shipped)
        def record(sender):
            Receipt.objects.create()
    """,
    "api/models.py": """
        from django.db import models
        class Customer(models.Model):
            friend = models.ForeignKey("self", models.CASCADE)
        class Receipt(models.Model):
            buyer = models.ForeignKey(Customer, models.CASCADE)
            payer = models.ForeignKey(Customer, models.CASCADE)
    """,
    "recon.toml": """
        [[rules]]
        name = "views send no signal"
        from = ["api/views.py"]
        forbid = ["api/events.py"]
        indirect = true
    """,
}
