"""What a client's address asks of the project's own servers. Internal."""

import re

from recon_tasks.model import UNKNOWN

CONFIGURED = "\0"
"""In an address, a hole that the environment fills. At the start, it is taken for the server."""

ORIGIN = re.compile(r"(?:https?:)?//(?:[^/]*@)?([^/]*)")
THIS_MACHINE = re.compile(r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::.*)?")

_QUERY = re.compile(r"(?<!\{)\?|#")


def requested_path(address: str) -> str | None:
    """The path for a `Request`. None if the address names another host, or is relative."""
    address = _QUERY.split(address, maxsplit=1)[0]
    if origin := ORIGIN.match(address):
        if THIS_MACHINE.fullmatch(origin[1]):
            address = address[origin.end() :] or "/"
        elif CONFIGURED in origin[1]:
            address = CONFIGURED + address[origin.end() :]
        else:
            return None
    is_absolute = address.startswith(("/", f"{CONFIGURED}/"))
    return address.replace(CONFIGURED, UNKNOWN) if is_absolute else None
