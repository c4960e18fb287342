import pytest

from recon_tasks import UsageError


def test_the_best_match_comes_with_its_source_and_neighbours(zoo):
    answer = zoo.project.context("change the noise that dogs make")
    first = answer.results[0]
    assert (first.name, first.whole) == ("bark", True)
    assert [it.qualname for it in first.incoming] == ["zoo.animals.Dog.speak"]
    assert "zoo/animals.py:47-49 bark" in answer.text
    assert answer.text.count("super().speak() + bark()") == 1


def test_a_name_in_the_task_counts_most(zoo):
    assert (
        zoo.project.context("why is Cat.speak not a dog noise")
        .results[0]
        .id.endswith(("::Cat.speak", "::Cat"))
    )


@pytest.mark.parametrize("budget", [50, 80, 200, 700, 3000])
def test_the_budget_holds(shop, ask, budget):
    printed = ask(shop, "context", "place an order and charge for it", "--budget", str(budget))
    assert budget * 0.2 < len(printed.encode()) / 3.5 <= budget


def test_a_long_definition_is_shortened_and_its_fences_stay_text(sandbox):
    body = '    """Sum.\n\n    Long docs.\n    """\n    x = "```"\n' + "    x += 1\n" * 900
    sandbox.write({"big.py": f"def total():\n{body}"})
    answer = sandbox.project.context("total", budget=200)
    assert not answer.results[0].whole
    assert "Long docs" not in answer.text
    assert answer.text.split("\n")[1] == "````"
    assert answer.tokens <= 200


def test_no_match_and_no_budget(zoo, ask):
    assert "nothing" in ask(zoo, "context", "qqqq", code=1)
    with pytest.raises(UsageError, match="budget"):
        zoo.project.context("dog", budget=0)


def test_the_path_counts_and_a_migration_or_a_page_of_docs_comes_later(sandbox):
    code = "def forward(order):\n    return order.refund()\n"
    names = ["a/migrations/first.py", "b/steps.py", "c/refunds.py"]
    sandbox.write({**dict.fromkeys(names, code), "a.md": "# Forward\nRefund an order.\n"})
    files = [it.file for it in sandbox.project.context("forward the refund of an order").results]
    assert files[:2] == ["c/refunds.py", "b/steps.py"]
