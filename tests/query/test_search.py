import random
import shutil

import pytest

from recon_tasks import Project, UsageError
from tests.sandbox import Sandbox

FILES = {
    "app/__init__.py": "",
    "app/auth.py": '''
        class HTTPTokenStore:
            """Keeps sessions.

            Old ones are thrown away. A sweeper evicts them every night.
            """

        def hash_password(raw, salt_length=16):
            """Turn a secret into a digest."""

        def token(): ...

        def refresh_token(token):
            """Give a new token for an old token, if the token is a valid token."""

        def logout(): ...

        def slugify(text): ...

        async def notify(): ...
        ''',
    "app/world.py": '''
        def 用户登录():
            """验证密码并创建会话。"""

        def settings_ja():
            """設定ファイルを読み込む"""

        def save_ko():
            """사용자를 저장합니다"""

        def send_ru():
            """Отправляет ПИСЬМО"""

        def menu():
            """Le café du matin"""

        def greet_hi():
            """नमस्ते दुनिया"""

        def hello_th():
            """สวัสดีชาวโลก"""
        ''',
    "docs/guide.md": "# Guide\n## Deployment\nShip it with a container image.\n",
    "tests/test_auth.py": '''
        def token(): ...

        def test_digest():
            """The digest is a digest."""
        ''',
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("search")).write(FILES).project


def names(answer):
    return [hit.name for hit in answer.results]


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("password", "hash_password"),
        ("how are passwords hashed?", "hash_password"),
        ("hashPassword", "hash_password"),
        ("salt length", "hash_password"),
        ("http store", "HTTPTokenStore"),
        ("httptokenstore", "HTTPTokenStore"),
        ("evict", "HTTPTokenStore"),
        ("log out", "logout"),
        ("slug", "slugify"),
        ("container", "Deployment"),
        ("登录", "用户登录"),
        ("密码", "用户登录"),
        ("话", "用户登录"),
        ("ファイル", "settings_ja"),
        ("ﾌｧｲﾙ", "settings_ja"),
        ("사용자", "save_ko"),
        ("письмо", "send_ru"),
        ("CAFE", "menu"),
        ("दुनिया", "greet_hi"),
        ("โลก", "hello_th"),
    ],
)
def test_what_comes_first(project, query, name):
    assert names(project.search(query))[0] == name


def test_an_exact_name_comes_first_and_product_code_before_tests(project):
    ids = [hit.id for hit in project.search("token").results]
    assert ids[:2] == ["app/auth.py::token", "tests/test_auth.py::token"]
    assert names(project.search("digest")) == ["hash_password", "test_digest"]


def test_the_snippet_shows_the_words(project):
    assert project.search("sweeper").results[0].snippet.startswith("A sweeper evicts")
    assert project.search("sessions").results[0].snippet.startswith("Keeps sessions.")


def test_filters(project):
    assert names(project.search("token", kind="class")) == ["HTTPTokenStore"]
    for path in ("tests", "tests/", "tests/test_auth.py", "*/test_*.py"):
        assert [it.file for it in project.search("token", path=path).results] == [
            "tests/test_auth.py"
        ]
    assert names(project.search("notify logout", tag="async")) == ["notify"]
    limited = project.search("token", limit=1)
    assert (len(limited.results), limited.total) == (1, 4)
    for bad in ({"kind": "klass"}, {"path": "nowhere"}, {"limit": -1}):
        with pytest.raises(UsageError):
            project.search("token", **bad)


@pytest.mark.parametrize(
    "query",
    [
        '"',
        "*",
        "a OR",
        "NEAR(",
        "name: x",
        "-",
        "'; --",
        "\0",
        "\udcff",
        "🙂",
        "\u0301",
        "x " * 5000,
    ],
    ids=range(12),
)
def test_any_text_is_a_query(project, query):
    assert project.search(query).query == query


def test_a_route_is_found(shop):
    assert shop.project.search("orders", kind="endpoint").results[0].name.count("/orders") == 1


def test_an_updated_index_ranks_as_a_fresh_one(sandbox, tmp_path):
    chance, words = random.Random(5), ["cache", "token", "User", "store", "数据库", "parse"]

    def module():
        pairs = (chance.sample(words, 3) for _ in range(120))
        return "".join(f'def {a}_{b}():\n    """{c}"""\n' for a, b, c in pairs)

    paths = [f"{folder}/m{n}.py" for folder in ("app", "tests") for n in range(20)]
    for _ in range(3):
        sandbox.write({path: module() for path in chance.sample(paths, 25)})
        sandbox.delete(chance.choice([it for it in paths if (sandbox.root / it).exists()]))
        sandbox.project.search("cache")
    ignore = shutil.ignore_patterns(".ste", ".doit.db")
    fresh = Project(shutil.copytree(sandbox.root, tmp_path / "fresh", ignore=ignore))
    for query in (*words, "user store", "数据"):
        assert sandbox.project.search(query, limit=30) == fresh.search(query, limit=30)
        assert fresh.search(query).total > 30
