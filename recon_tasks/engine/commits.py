"""A commit's sources and slices, unpacked so that `check` can judge them. Internal."""

import os
from collections.abc import Mapping

from recon_tasks.config import HOME, load_settings
from recon_tasks.errors import ReconError
from recon_tasks.sources.finder import DECIDERS
from recon_tasks.sources.revision import Blob, Revision, read, resolve_in
from recon_tasks.toolchain import toolchain


def unpack(root: str, revision: str, folder: str) -> str:
    """Give the root of the copy, which lies in `folder` and has the same name."""
    commit = Revision(root, resolve_in(root, revision))
    if commit.unavailable:
        raise ReconError(
            f"this clone lacks the submodule {commit.unavailable[0]} as it is in {revision};"
            " run `git submodule update --init --recursive`"
        )
    copy = os.path.join(os.path.realpath(folder), os.path.basename(root) or "root")
    os.mkdir(copy)
    wanted = {
        path: blob
        for path, blob in commit.blobs.items()
        if path in ("recon.toml", "pyproject.toml")
        or path.startswith(f"{HOME}/state/")
        or path.rpartition("/")[2] in DECIDERS
    }
    try:
        _write(copy, commit.fetched(wanted))
        _write(copy, commit.sources(load_settings(copy), toolchain().claim))
    except OSError as error:
        raise ReconError(
            f"can't unpack {revision} in {folder}: {error.strerror}; free some space, or set TMPDIR"
        ) from None
    return copy


def _write(copy: str, blobs: Mapping[str, Blob]) -> None:
    for path, content in zip(blobs, read(blobs.values()), strict=True):
        place = os.path.normpath(os.path.join(copy, path))
        if not place.startswith(copy + os.sep):  # git would not check it out either
            raise ReconError(
                f"the commit holds the path {path}, which leads outside; try `git fsck`"
            )
        os.makedirs(os.path.dirname(place), exist_ok=True)
        with open(place, "wb") as file:
            file.write(content)
