"""What a name means that no scope declares, where a framework supplies it. Internal."""

from typing import Any

from recon_tasks.languages import Lookups
from recon_tasks.languages.lookups import Group
from recon_tasks.languages.typescript import views
from recon_tasks.languages.typescript.linking import applications, library, members
from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.paths import below, join, parent
from recon_tasks.languages.typescript.linking.values import (
    Context,
    Defined,
    External,
    Global,
    Instance,
    Module,
    Value,
    either,
)

VIRTUAL_MODULES = ("#imports", "#components")
"""Nuxt's, from which a file may also import by hand what it would get automatically."""

_MACROS = {
    ".vue": (
        "defineEmits", "defineExpose", "defineModel", "defineOptions", "defineProps",
        "defineSlots", "withDefaults",
    ),
    ".svelte": ("$bindable", "$derived", "$effect", "$host", "$inspect", "$props", "$state"),
}  # fmt: skip
_IN_NUXT = {
    **dict.fromkeys(("defineStore", "storeToRefs"), "pinia"),
    **dict.fromkeys((
        "computed", "defineAsyncComponent", "defineComponent", "inject", "markRaw", "nextTick",
        "onBeforeMount", "onBeforeUnmount", "onMounted", "onUnmounted", "onUpdated", "provide",
        "reactive", "readonly", "ref", "shallowReactive", "shallowRef", "toRef", "toRefs",
        "toValue", "unref", "watch", "watchEffect",
    ), "vue"),
}  # fmt: skip


def free(evaluator: Evaluation, name: str, path: str) -> Value:
    if name in library.GLOBALS:
        return Global(name)
    if name == views.INSTANCE:
        return either(map(Instance, components_with(evaluator, path)))
    if path.endswith(views.COMPONENT_FILES):
        package = path.rpartition(".")[2]
        if name in _MACROS[f".{package}"]:
            return External(package, package, False, (name,))
    return automatic(evaluator, name, path) or Global(name)


def automatic(evaluator: Evaluation, name: str, path: str, module: str = "#imports") -> Value:
    """What Nuxt imports for a name, or with `#components` for a tag."""
    lookups = evaluator.lookups
    app = applications.application_of(lookups, path)
    if app is None or app.framework != applications.NUXT:
        return None
    if module == "#components":
        file = applications.component_of(lookups, app, name)
        return members.imported(evaluator, Module(file), "default") if file else None
    is_server = below(join(app.root, "server"), path) is not None
    if not is_server and (found := applications.exporter_of(lookups, app, name)):
        return members.imported(evaluator, Module(found[0]), found[1])
    package = _IN_NUXT.get(name)
    return External(package, package, False, (name,)) if package else None


def components_with(evaluator: Evaluation, template: str) -> list[Defined]:
    """The Angular components that name a template: those beside it, or else any in its package."""
    if not template.endswith(views.TEMPLATE_FILE):
        return []
    lookups, packages = evaluator.lookups, evaluator.modules.packages
    folder, _, name = template.rpartition("/")

    def naming(place: str, *, deep: bool) -> list[Defined]:
        return [
            Defined(Context(path), key)
            for path, (address, key) in listed(lookups, place, views.TEMPLATE + name, deep=deep)
            if join(parent(path), address) == template
        ]

    def find() -> list[Defined]:
        beside = naming(folder, deep=False)
        if beside or not packages.is_dependency(folder, "@angular/core"):
            return beside
        return naming(packages.around(folder)[0], deep=True)

    return lookups.cached(("ts template", template), find) or []


def listed(lookups: Lookups, folder: str, key: str, *, deep: bool = False) -> list[tuple[str, Any]]:
    """Each item that the scripts in a folder list under a key, after its script's path."""

    def scripts() -> Group:
        paths = lookups.files_below(folder) if deep else lookups.files_in(folder)
        return Group([path for path in paths if path.endswith(".ts")])

    group = lookups.cached(("ts scripts", folder, deep), scripts)
    paths = group.declaring(lookups, key) if group else ()
    return [(path, item) for path in paths for item in lookups.declared(path, key)]
