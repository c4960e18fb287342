import pytest

from recon_tasks.languages.kit.routing.matching import Matcher
from recon_tasks.model import Node, Request


def match(request, *endpoints, tags=()):
    nodes = []
    for name in endpoints:
        method, path = name.split()
        details = {"method": method, "path": path}
        nodes.append(Node(name, "endpoint", name, name, tags=tags, details=details))
    links = Matcher(nodes).link("client", [Request("client", *request.split(), 1)])
    assert len(links.edges) + len(links.unresolved) == 1
    return links.edges[0].target if links.edges else None


@pytest.mark.parametrize(
    ("route", "fitting", "others"),
    [
        ("/", ["/", "/?page=2"], ["/a", "/{?}", "{?}/"]),
        ("/a/", ["/a", "/a/#top", "{?}/a"], ["/ab", "/a/b", "/{?}", "/a{?}", "/A"]),
        ("/a/{id}", ["/a/1", "/a/{?}", "/a/{?}.csv", "{?}/a/{?}"], ["/a", "/a/1/b", "/{?}/1"]),
        ("/{slug}", ["/a"], ["{?}/a", "/api{?}"]),
        ("/a/<int:id>/", ["/a/12", "/a/{?}/"], ["/a/me"]),
        ("/a/(?P<id>[^/.]+)/b", ["/a/x/b"], ["/a/x/y/b"]),
        ("/a/(?P<id>[0-9]+)", ["/a/1"], ["/a/x"]),
        ("/a/{rest:path}", ["/a/b/c"], ["/b/c"]),
        ("/a/:id(\\d+)/b", ["/a/1/b"], ["/a/x/b"]),
        ("/a/:id?", ["/a", "/a/1"], ["/ab"]),
        ("/a{/:id}", ["/a", "/a/1"], ["/ab"]),
        ("/a/:from-:to", ["/a/1-2"], ["/a/1"]),
        ("/a/{id}:cancel", ["/a/1:cancel"], ["/a/12", "/a/1:undo"]),
        ("/a/v{n}.json", ["/a/v{?}.json"], ["/a/v1xjson"]),
        ("/files/*name", ["/files/a/b"], ["/files"]),
        ("/files{/*name}", ["/files", "/files/a/b"], ["/filesa"]),
        ("/a/(\\d+)/?", ["/a/1", "/a/{?}/"], ["/a/x"]),
        ("/a/(?P<kind>cat|dog)/", ["/a/cat", "/a/{?}"], ["/a/cow"]),
        ("/a/(?P<year>[0-9]{4})/", ["/a/2020", "/a/{?}"], ["/a/20"]),
        ("/a/(?:page-(?P<n>\\d+)/)?", ["/a", "/a/page-2/"], ["/a/2"]),
        ("/a/(?P<id>[9-0]+)", ["/a/1"], ["/a"]),
        ("/a/{id}/b", [], ["/a/{...}/b"]),
        ("/files/*", ["/files/a/b"], ["/other"]),
        ("/{?}/a", [], ["/{?}/a", "/x/a"]),
    ],
)
def test_which_paths_fit_a_route(route, fitting, others):
    assert [path for path in fitting + others if match(f"GET {path}", f"GET {route}")] == fitting


def test_the_method_must_match():
    assert match("PUT /a", "GET /a", "PUT /a") == "PUT /a"
    assert match("PUT /a", "ANY /a") == "ANY /a"
    assert match("{?} /a", "GET /a") is None


def test_where_the_order_is_not_known_the_most_literal_route_is_chosen():
    assert match("GET /a/me", "GET /a/{id}", "GET /a/me") == "GET /a/me"
    assert match("GET /a/{?}", "GET /a/me", "GET /a/{id}") == "GET /a/{id}"
    assert match("GET /a/b", "GET /a/{rest:path}", "GET /a/{id}") == "GET /a/{id}"
    assert match("GET /a/", "GET /a", "GET /a/") == "GET /a/"
    assert match("GET /a/b", "GET /a/{id}", "GET /a/{name}") is None


def test_a_catch_all_is_neither_a_match_nor_a_rival():
    assert match("GET /api/a", "GET /api/a", "GET /{page:path}", "ANY /*") == "GET /api/a"
    assert match("GET /api/gone", "GET /*") is None


def test_an_unknown_base_may_hold_a_prefix():
    assert match("GET {?}/users", "GET /users", "GET /admin/users") is None
    assert match("GET {?}/users", "GET /api/users") is None


@pytest.mark.parametrize("tag", ["test", "unmounted"])
def test_an_endpoint_that_is_not_served_is_no_match(tag):
    assert match("GET /a", "GET /a", tags=(tag,)) is None
