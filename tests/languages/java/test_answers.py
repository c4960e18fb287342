"""Questions about a small Spring application with two Gradle modules."""

import pytest

MAIN, TEST = "backend/shop/src/main/java/shop", "backend/shop/src/test/java/shop"
FILES = {
    "backend/settings.gradle": "include 'shop'",
    f"{MAIN}/Api.java": """package shop;
        import org.springframework.web.bind.annotation.*;
        @RestController class Api {
            private final Orders orders;
            Api(Orders orders) { this.orders = orders; }
            @PostMapping("/orders") void order() { orders.place(); }
        }""",
    f"{MAIN}/Orders.java": "package shop; interface Orders { void place(); }",
    f"{MAIN}/StoredOrders.java": """package shop;
        class StoredOrders implements Orders {
            org.springframework.context.ApplicationEventPublisher events;
            public void place() { Prices.sum(1); events.publishEvent(new Placed()); }
        }
        record Placed() {}""",
    f"{MAIN}/Prices.java": """package shop;
        class Prices { static void sum(int n) {} static void sum(String n) {} }""",
    f"{MAIN}/Jobs.java": """package shop;
        import org.springframework.context.event.EventListener;
        import org.springframework.kafka.annotation.KafkaListener;
        import org.springframework.scheduling.annotation.*;
        class Jobs {
            public static void main(String[] arguments) {}
            @Scheduled(cron = "0 0 * * * *") void nightly() {
                new Thread(new Runnable() { public void run() { paid(); } }).start();
            }
            @KafkaListener(topics = "paid") void paid() {}
            @EventListener void mail(Placed event) {}
        }""",
    f"{TEST}/Contract.java": """package shop;
        abstract class Contract { @org.junit.Test public void shared() { Prices.sum(1); } }""",
    f"{TEST}/PricesTest.java": """package shop;
        import org.junit.jupiter.api.*;
        class PricesTest extends Contract {
            @Test void unrelated() {}
            @Nested class Texts {
                @BeforeEach void prepare() { Prices.sum(""); }
                @Test void one() {}
                @RepeatedTest(2) void two() {}
            }
        }""",
}


@pytest.fixture
def project(sandbox):
    sandbox.write(FILES)
    return sandbox.project


def test_maven_and_gradle_get_the_tests_that_a_change_reaches(sandbox, project):
    assert project.impact("Prices.sum(int)").runners == {
        "maven": ("-Dtest=shop.PricesTest#shared", "-Dsurefire.failIfNoSpecifiedTests=false"),
        "gradle": (":shop:test", "--tests", "shop.PricesTest.shared"),
    }
    asked = sandbox.recon("impact", "Prices.sum", "--tests", "--runner", "maven")
    assert asked.stdout.split()[0] == "-Dtest=shop.PricesTest$Texts#one+two,shop.PricesTest#shared"
    advice = sandbox.recon("impact", "Prices.sum", "--tests").stderr
    assert "tests for another runner are reached; --runner maven" in advice


def test_a_route_leads_through_an_injected_interface_and_an_event(project):
    steps = project.path("POST /orders", "Jobs.mail").steps
    assert [step.via for step in steps][-2:] == ["dispatch", "signal"]
    assert [it.name for it in project.impact("Prices.sum(int)").endpoints] == ["POST /orders"]


def test_schedules_listeners_and_main_start_workflows(project):
    assert {(it.kind, it.name) for it in project.workflows().results} == {
        ("endpoint", "POST /orders"),
        ("main", "shop.Jobs"),
        *(("task", f"Jobs.{name}") for name in ("nightly", "paid", "mail")),
    }


def test_an_anonymous_class_for_a_library_is_a_callback(project):
    assert [it.via for it in project.path("Jobs.nightly", "Jobs.paid").steps] == [
        "callback",
        "calls",
    ]


def test_a_name_means_the_class_and_all_overloads(project):
    assert project.callers("Api").target.kind == "class"
    for target in ("Prices.sum", f"{MAIN}/Prices.java::Prices.sum"):
        assert project.callers(target).target.id == f"{MAIN}/Prices.java::Prices.sum"
        assert {it.name for it in project.callers(target).results} == {"place", "shared", "prepare"}


OWNER = """public class Owner<T> {
    private String city;
    Owner(int age) {}
    public String getCity() { return city; }
    public String getTown() { return ""; }
    public static void main(String[] all) { new Owner<>(1); }
}"""


def test_an_accessor_may_be_reached_by_the_name_of_its_property(sandbox):
    sandbox.write({"Owner.java": OWNER, "owner.ftl": "${owner.city}"})
    answer = sandbox.project.unused()
    assert [it.name for it in answer.results] == ["getTown"]
    assert [it.name for it in answer.possible] == ["getCity"]


def test_a_declaration_is_shown_with_its_name_once(sandbox):
    shown = sandbox.write({"Owner.java": OWNER}).recon("show", "Owner.java").stdout
    rows = [line.split(maxsplit=1)[1] for line in shown.splitlines() if "  Owner.java:" in line]
    assert rows[:4] == [
        "public class Owner<T>",
        "private String city",
        "Owner(int age)",
        "public String getCity()",
    ]
