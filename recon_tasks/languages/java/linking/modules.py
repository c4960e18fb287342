"""What a module of Maven or Gradle sees of the others. Internal."""

from collections.abc import Sequence
from posixpath import dirname

from recon_tasks.languages import Lookups
from recon_tasks.languages.java import facts
from recon_tasks.languages.java.layout import below, is_in_test_set, module_of, source_set
from recon_tasks.languages.kit.nearness import nearest

_GRADLE = ("build.gradle", "build.gradle.kts")


def visible(lookups: Lookups, asking: str, paths: Sequence[str]) -> Sequence[str]:
    """Those of the files that come first on the class path. Several, if that can't be told."""
    module = module_of(asking)
    if module is not None and not is_in_test_set(asking):
        paths = [it for it in paths if not is_in_test_set(it)]
    if len(paths) < 2:
        return paths
    if module is None:
        return nearest(asking, paths)
    if own := [it for it in paths if module_of(it) == module]:
        same_set = [it for it in own if source_set(it) == source_set(asking)]
        return nearest(asking, same_set or [it for it in own if source_set(it) == "main"] or own)
    paths = [it for it in paths if source_set(it) == "main"] or paths
    modules = needed(lookups, module)
    return [it for it in paths if module_of(it) in modules] or paths


def needed(lookups: Lookups, module: str) -> set[str]:
    """The folders of a module and of those that it depends on, however indirectly."""
    return lookups.cached(("java needs", module), _needed, lookups, module) or {module}


def _needed(lookups: Lookups, module: str) -> set[str]:
    found, waiting = {module}, [module]
    while waiting:
        user = waiting.pop()
        fresh = set(lookups.cached(("java uses", user), _direct, lookups, user) or ()) - found
        found |= fresh
        waiting += sorted(fresh)
    return found


def _direct(lookups: Lookups, module: str) -> list[str]:
    found = []
    if artifacts := lookups.declared(below(module, "pom.xml"), facts.DEPENDENCIES):
        poms = lookups.named("pom.xml")
        found += [dirname(it) for it in poms if lookups.declared(it, facts.ARTIFACT) in artifacts]
    for name in _GRADLE:
        for project in lookups.declared(below(module, name), facts.DEPENDENCIES) or ():
            # `projects.orderApi` is the folder `order-api`.
            folders = (dirname(it) for each in _GRADLE for it in lookups.named(each))
            found += [it for it in folders if _plain(it).endswith(_plain(project))]
    return found


def _plain(folder: str) -> str:
    return "/" + folder.replace("-", "").replace("_", "").lower()
