"""Reads where `nuxt.config` and `svelte.config` say that things are kept. Internal."""

from tree_sitter import Node

from recon_tasks.languages.typescript.extraction.literals import bare, entries_of, items_of
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.scopes import VALUE, Definition
from recon_tasks.languages.typescript.extraction.syntax import Source, arguments_of
from recon_tasks.languages.typescript.views import Folder, Layout


def layout_in(outline: Outline) -> Layout:
    source = outline.source
    settings = entries_of(_exported(outline), source)
    imports = items_of(entries_of(settings.get("imports"), source).get("dirs"))
    aliases = entries_of((entries_of(settings.get("kit"), source) or settings).get("alias"), source)
    return Layout(
        source.string(settings.get("srcDir")),
        _folders(settings.get("components"), source),
        tuple(filter(None, map(source.string, imports))),
        tuple((name, path) for name, it in aliases.items() if (path := source.string(it))),
    )


def _exported(outline: Outline) -> Node | None:
    """The default export, through a variable and a call such as `defineNuxtConfig`."""
    what = next((it.what for it in outline.exports.get("default", ())), None)
    found = outline.top.find(outline.source.of(what), VALUE) if isinstance(what, Node) else what
    held = found.values[0] if isinstance(found, Definition) and found.values else None
    value = bare(held.expression) if held and held.expression else None
    return next(iter(arguments_of(value)), value) if value else None


def _folders(setting: Node | None, source: Source) -> tuple[Folder, ...] | None:
    """None for the usual ones."""
    if setting is not None and setting.type == "object":
        setting = entries_of(setting, source).get("dirs")
    if setting is None or setting.type == "true":
        return None
    found = []
    for item in items_of(setting):
        options = entries_of(item, source)
        if path := source.string(options.get("path", item)):
            is_flat = "pathPrefix" in options and options["pathPrefix"].type == "false"
            found.append(Folder(path, source.string(options.get("prefix")) or "", not is_flat))
    return tuple(found)
