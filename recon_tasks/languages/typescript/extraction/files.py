"""Reads any file that holds code: a script, a component's file or a template. Internal."""

import re
from functools import partial

from recon_tasks.languages import Facts
from recon_tasks.languages.kit.syntax import normalised, problems
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.extraction import directives
from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.route_tables import RouteReader, may_hold_routes
from recon_tasks.languages.typescript.extraction.source import read_source
from recon_tasks.languages.typescript.views import LAYOUT, Tag, Views

_INLINE_TEMPLATE = re.compile(rb"""\btemplate\s*:\s*['"`]""")
_NOT_ANGULAR = re.compile(rb"<!doctype|<html|\{%|<%", re.IGNORECASE)  # whole pages, and servers'
_NO_VIEWS = Views()
_UNREAD = "an expression in the template could not be parsed; the rest of the file was read"


def read_file(content: bytes, dialect: str, cues: Cues) -> Facts:
    """`dialect` is a script's, that with ` layout` for an application's settings, or a markup's."""
    dialect, _, role = dialect.partition(" ")
    if dialect in ("vue", "svelte", "html"):
        return _read_markup(normalised(content), dialect, cues)
    tags: list[Tag] = []
    if dialect == "ts" and b"@Component" in content and _INLINE_TEMPLATE.search(content):
        content, tags = directives.with_templates(normalised(content))
    return read_source(content, dialect, cues, partial(_views, role, tags))


def _read_markup(content: bytes, role: str, cues: Cues) -> Facts:
    from recon_tasks.languages.typescript.extraction.templates import angular, svelte, vue

    if role == "html" and _NOT_ANGULAR.search(content):
        return Facts({}, None)
    text = content.decode("utf-8", "replace")
    if role == "vue":
        translation, is_setup = vue.translate(text)
        role = "vue setup" if is_setup else role
    else:
        translation = svelte.translate(text) if role == "svelte" else angular.translate(text)
    # Templates may cast, and TypeScript's grammar with JSX also reads JavaScript.
    dialect = "ts" if translation.dialect == "ts" else "tsx"
    read = partial(_views, role, translation.tags)
    facts = read_source(translation.code.encode(), dialect, cues, read)
    if role == "html":  # only linking shows whether it is Angular's
        return facts._replace(problems=())
    return facts._replace(problems=[*facts.problems, *problems(translation.unread, _UNREAD)])


def _views(
    role: str, tags: list[Tag], outline: Outline, terms: Terms, declarations: dict[str, object]
) -> Views | None:
    found = Views(tags)
    if role:
        from recon_tasks.languages.typescript.extraction import component_files, layouts

        if role == "layout":
            declarations[LAYOUT] = layouts.layout_in(outline)
        elif role == "svelte":
            component_files.bind_svelte(outline)
        elif role.startswith("vue"):
            component_files.bind_vue(outline, terms, found, is_setup=role == "vue setup")
    if directives.PACKAGE in outline.specifiers:
        directives.declare(outline, terms, declarations, found)
    if may_hold_routes(outline):
        RouteReader(outline, terms, found).read()
    return None if found == _NO_VIEWS else found
