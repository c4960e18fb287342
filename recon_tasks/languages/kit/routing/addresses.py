"""What a client's address asks of the project's own servers. Internal."""

import re

from msgspec import Struct
from msgspec.msgpack import encode

from recon_tasks.model import UNKNOWN

CONFIGURED = "\0"
"""In an address, a hole that the environment fills. At the start, it is taken for the server."""

ANYTHING = "{...}"
"""In an address, a hole that may hold any number of segments, and so fits no route."""

ORIGIN = re.compile(r"(?:https?:)?//(?:[^/]*@)?([^/]*)")
THIS_MACHINE = re.compile(r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::.*)?")

_SERVICE = re.compile(r"[\w-]+(?:\.[\w.-]*(?:local|internal|svc))?(?::.*)?")
_VARIABLE = re.compile(r"\x0e(\w*)\x0f")
_QUERY = re.compile(r"(?<!\{)\?|[#&]")


class Rewrite(Struct, array_like=True, frozen=True):
    """What an interceptor, a proxy or an interface's implementation does to a request."""

    old: str  # the start of the addresses that it applies to
    new: str
    method: str = ""  # that it sends with, if the request has none

    def note(self, topic: str) -> tuple[str, bytes]:
        return topic, encode(self)

    def applied(self, address: str) -> str:
        rest = address.removeprefix(self.old)
        if not self.old and ORIGIN.match(address):
            return address
        return self.new + (rest.removeprefix("/") if self.new.endswith("/") else rest)


def is_own_host(host: str) -> bool:
    """Whether it is this machine, or a name that only a private network knows: a service's."""
    return bool(THIS_MACHINE.fullmatch(host) or _SERVICE.fullmatch(host))


def configured(variable: str) -> str:
    """CONFIGURED, with the name of the variable for `hosts_of`."""
    return CONFIGURED + _named(variable)


def or_default(variable: str, default: str) -> str:
    """A variable's default, with the variable's name if the default has or is a host."""
    found = ORIGIN.match(default) or _SERVICE.fullmatch(default)
    is_host = found is not None and default[0].isalpha()
    return (
        default[: found.end()] + _named(variable) + default[found.end() :]
        if found and is_host
        else default
    )


def variable_in(text: str) -> str:
    return found[1] if (found := _VARIABLE.search(text)) else ""


def without_settings(text: str) -> str:
    """A text in which what the environment fills is a plain hole."""
    return _VARIABLE.sub("", text).replace(CONFIGURED, UNKNOWN)


def _named(variable: str) -> str:
    return f"\x0e{variable}\x0f" if variable.isidentifier() else ""


def hosts_of(address: str, variable: str = "") -> tuple[str, ...]:
    """For `Request.hosts`. `variable` is the environment's that the address starts with, if any."""
    origin = ORIGIN.match(address)
    start = origin[1].partition(":")[0] if origin else address.partition("/")[0]
    variable = variable or variable_in(origin[1] if origin else start)
    host = _VARIABLE.sub("", start) if origin else ""
    is_service = _SERVICE.fullmatch(host) and not THIS_MACHINE.fullmatch(host)
    return (f"${variable}",) * bool(variable) + (host,) * bool(is_service)


def without_query(address: str) -> str:
    return _QUERY.split(address, maxsplit=1)[0]


def requested_path(address: str) -> str | None:
    """The path for a `Request`. None if the address names another host."""
    address = without_query(_VARIABLE.sub("", address))
    if origin := ORIGIN.match(address):
        rest = address[origin.end() :]
        if is_own_host(origin[1]):
            address = rest or "/"
        elif CONFIGURED in origin[1]:
            address = CONFIGURED + rest
        elif origin[1].startswith((UNKNOWN, ANYTHING)):
            address = ANYTHING + rest
        else:
            return None
    if address.startswith(CONFIGURED) and address[1:2].isalpha():  # the base ends with a slash
        address = f"{CONFIGURED}/{address[1:]}"
    if address.startswith((UNKNOWN, ANYTHING)):
        address = ANYTHING + address.removeprefix(UNKNOWN).removeprefix(ANYTHING)
    elif not address.startswith(("/", f"{CONFIGURED}/")):
        address = ANYTHING if address in ("", CONFIGURED) else f"{ANYTHING}/{address}"
    return address.replace(CONFIGURED, UNKNOWN)
