from recon_tasks.knowledge.packages import Packaging, divide, set_aside
from recon_tasks.knowledge.profiles import Profile


def modules(*paths):
    return [Profile(p, "code", "python" if p.endswith(".py") else "typescript") for p in paths]


def many(folder, count, suffix="py"):
    return [f"{folder}/m{n}.{suffix}" for n in range(count)]


def test_each_module_of_a_small_flat_app_is_a_package():
    paths = ["crud.py", "main.py", "models.py"]
    assert divide(modules(*paths)) == paths


def test_one_big_package_is_opened_once():
    folders = [f"src/big/{name}" for name in ("core", "db", "http", "utils", "views")]
    paths = [path for folder in folders for path in many(f"{folder}/inner", 20)]
    assert divide(modules("src/big/__init__.py", *paths)) == ["src/big", *folders]


def test_a_thousand_sibling_packages_stay_one():
    plugins = [f"hub/plugins/p{n}/main.py" for n in range(1400)]
    found = divide(modules("hub/core.py", *many("hub/helpers", 9), *many("hub/util", 9), *plugins))
    assert found == ["hub/core.py", "hub/helpers", "hub/plugins", "hub/util"]


def test_a_monorepo_is_opened_down_to_its_projects():
    projects = [f"packages/p{n:02}" for n in range(40)]
    paths = [path for project in projects for path in many(f"{project}/src", 5, "ts")]
    assert divide(modules(*paths, *many("site", 5, "ts"))) == [*projects, "site"]


def test_a_small_back_end_is_opened_beside_a_large_front_end():
    back = [f"back/app/{name}" for name in ("api", "core", "db")]
    front = [f"front/src/{name}" for name in ("hooks", "pages", "routes", "store")]
    paths = [path for folder in back for path in many(folder, 5)]
    paths += [path for folder in front for path in many(folder, 25, "ts")]
    assert divide(modules(*paths)) == [*back, *front]


def test_a_path_lies_in_the_nearest_package():
    packaging = Packaging(["app", "app/api", "app/db.py"])
    paths = "app/api/v1/users.py", "app/apiary.py", "app/db.py", "other/x.py"
    assert list(map(packaging.of, paths)) == ["app/api", "app", "app/db.py", "."]


def test_tests_docs_examples_and_tooling_are_set_aside():
    code = modules("docs/conf.py", "examples/a/app.py", "lib/a.py", "lib/b.py", "setup.py")
    product, aside = set_aside([*code, Profile("lib/checks/unit/test_a.py", "test", "python")])
    assert [module.path for module in product] == ["lib/a.py", "lib/b.py"]
    assert aside == [
        ("docs", "docs"),
        ("examples", "examples"),
        ("lib/checks", "tests"),
        ("setup.py", "tooling"),
    ]


def test_a_name_alone_sets_nothing_aside_that_the_product_holds_or_needs():
    inside = modules("app/__init__.py", "app/docs/views.py")
    importer = Profile("main.py", "code", "python", imports=(("tools/clock.py", "import_time"),))
    assert set_aside([*inside, importer, *modules("tools/clock.py")])[1] == []
    assert set_aside(modules("examples/one.py")) == (modules("examples/one.py"), [])


def test_copies_are_set_aside_even_inside_a_package_that_imports_them():
    app = Profile("app/__init__.py", "code", "python", imports=(("app/vendored/a.py", "deferred"),))
    own = modules("app/build/wheel.py", "src/build/index.js", "vendor/models.py", "web/build/a.ts")
    copies = modules("app/vendored/a.py", "build/lib/app/a.py", "ui/dist/a.d.ts", "ui/dist/a.js")
    product, aside = set_aside([app, *own, *copies])
    assert product == [app, *own]
    assert aside == [("app/vendored", "vendored"), ("build", "generated"), ("ui/dist", "generated")]
