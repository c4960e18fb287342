"""The environment variables that `System.getenv` and `@Value("${NAME}")` read. Internal."""

import re

from recon_tasks.languages.java.linking.file import Call, File
from recon_tasks.languages.java.linking.texts import Texts
from recon_tasks.languages.kit.framework import Findings

_NAME = re.compile(r"[\w.-]+")
_PLACEHOLDER = re.compile(r"\$\{([A-Z][A-Z\d_]*)[:}]")  # in lower case, it is a setting's name


def link(file: File, found: Findings) -> None:
    part, texts = found.part, Texts(file)
    for call in file.calls:
        is_entry = call.name in ("get", "getOrDefault", "containsKey")
        reads = any(map(_is_getenv, file.chain(call.receiver)[:1] if is_entry else [call]))
        for name in texts.of(call.arguments[0]) if reads and call.arguments else ():
            if _NAME.fullmatch(name):
                part.edge(call.source, "reads_env", part.variable(name), call.line)
    for _, of in file.classes:
        shape = file.constants.shape(of)
        for member in (*shape.fields, *shape.methods):
            written = [it for each in member.parameters for it in each.annotations]
            marks = file.constants.applied(of, (*member.annotations, *written))
            values = (it for it in marks if it.name == "Value" and not it.is_in("lombok"))
            text = " ".join(text for it in values for text in file.constants.texts(it, "value"))
            for name in _PLACEHOLDER.findall(text):
                line = file.symbols[member.key].line
                part.edge(file.id(member.key), "reads_env", part.variable(name), line)


def _is_getenv(call: Call) -> bool:
    return call.name == "getenv" and bool(call.owner and call.owner.qualname == "java.lang.System")
