import pytest

from recon_tasks.languages.kit.routing.addresses import CONFIGURED, requested_path
from recon_tasks.languages.kit.text import MAX_LENGTH, either, joined, only


def test_a_concatenation_has_a_text_for_each_choice():
    texts = either(joined([["/v1", "/v2"], ["/users/"], [], ["{?}"]]))
    assert texts == ["/v1/users/{?}", "/v2/users/{?}"]
    assert (only(texts), only(texts[:1]), only([], "none")) == ("{?}", "/v1/users/{?}", "none")


def test_too_many_texts_or_too_long_a_one_are_a_hole():
    assert either(joined([["a", "b"]] * 200)) == ["{?}"]
    assert either(["a" * (MAX_LENGTH + 1)]) == ["{?}"]


@pytest.mark.parametrize(
    ("address", "path"),
    [
        ("/users/{?}?page=2", "/users/{?}"),
        ("http://localhost:8000", "/"),
        (f"http://localhost:{CONFIGURED}/users", "/users"),
        (f"https://{CONFIGURED}/users#top", "{?}/users"),
        (f"{CONFIGURED}/users/{CONFIGURED}", "{?}/users/{?}"),
        ("https://example.com/users", None),
        ("{?}/users", "{...}/users"),
        ("users", "{...}/users"),
    ],
)
def test_only_the_projects_own_server_is_requested(address, path):
    assert requested_path(address) == path
