"""What the path of an import says by itself. Internal."""

import re
from functools import cache

from recon_tasks.languages.go.terms import Imported

ENVIRONMENT = (Imported("os", "Getenv"), Imported("os", "LookupEnv"))
"""The functions that read an environment variable."""

_VERSION = re.compile(r"[/.]v(?:[2-9]|[1-9]\d)(?=/|$)")
_OWNED_AT_GOPKG = re.compile(r"gopkg\.in/[^./]+/")  # unlike `gopkg.in/yaml.v3`
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "golang.org", "gitea.com")


@cache
def unversioned(path: str) -> str:
    """`github.com/go-chi/chi/v5` is `github.com/go-chi/chi`."""
    return _VERSION.sub("", path)


def usual_name(path: str) -> str:
    """The name that a package has by custom. Linking finds any other in its package clause."""
    name = re.sub(r"\.v\d+$", "", unversioned(path).rpartition("/")[2])
    return re.sub(r"^go[-.]|[-.]go$", "", name).replace("-", "")


def is_standard(path: str) -> bool:
    return "." not in path.partition("/")[0]


def library_of(path: str) -> str:
    """The repository that holds a package, or the first folder of a standard one."""
    steps = path.split("/")
    if is_standard(path):
        return steps[0]
    has_owner = steps[0] in _FORGES or _OWNED_AT_GOPKG.match(path)
    return "/".join(steps[: 3 if has_owner else 2])
