"""Which paths may have changed, where the system can prove that no others did. Internal.

Linux queues an inotify event inside the very call that changes a file. So reading the queue to
its end gives every change that was complete before the read, and nothing needs to be waited for.
Other systems, and drives that another machine can write to, give no such proof. There `Events`
is never made, and each update scans.
"""

import errno
import os
import re
import select
import sys

from recon_tasks.config import RECORD

_LOCAL_FILE_SYSTEMS = frozenset({
    "bcachefs", "btrfs", "ext2", "ext3", "ext4", "f2fs", "jfs", "overlay", "ramfs", "tmpfs", "xfs",
    "zfs",
})  # fmt: skip
# Each of these comes with an event in the folder above, once it ends.
_NOT_THERE = (errno.ENOENT, errno.ENOTDIR, errno.EACCES)


class Ear:
    """Hears what happens directly in the folders that it listens to."""

    def __init__(self, events: "Events") -> None:
        self._events = events
        self.heard: set[str] = set()

    def listen(self, folder: str, place: str) -> None:
        """Report what happens at `place` under the name `folder`, which is empty or ends in `/`."""
        self._events.listen(self.heard, folder, place)

    def has_news(self) -> bool:
        return bool(self.heard) or self._events.lost

    def keep_up(self) -> None:
        """Empty the system's queue, which a long run of writes would overflow."""
        self._events.drain()

    def take(self) -> set[str] | None:
        """The paths that events have named since the last call, or None if some may be lost."""
        self._events.drain()
        heard = set(self.heard)
        self.heard.clear()
        return None if self._events.lost else heard


class Events:
    def __init__(self) -> None:
        from inotify_simple import INotify, flags

        self._queue = INotify()
        self._mask = flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.CREATE | flags.DELETE
        self._mask |= flags.MOVED_FROM | flags.MOVED_TO | flags.MOVE_SELF | flags.DELETE_SELF
        self._mask |= flags.ONLYDIR | flags.DONT_FOLLOW
        self._ended, self._fatal = flags.IGNORED, flags.Q_OVERFLOW | flags.UNMOUNT
        self._folders: dict[int, tuple[set[str], str]] = {}
        self._process = os.getpid()
        self.lost = False
        """Whether an event may have been lost. Once true, it stays so."""
        self.is_deaf = False
        """Whether that is because the system has run out of watches."""

    def __del__(self) -> None:
        if queue := getattr(self, "_queue", None):
            queue.close()

    def listen(self, heard: set[str], folder: str, place: str) -> None:
        try:
            self._folders[self._queue.add_watch(place, self._mask)] = heard, folder
        except OSError as error:
            if error.errno not in _NOT_THERE:
                self.lost = self.is_deaf = True

    def drain(self) -> None:
        if os.getpid() != self._process:  # a forked child would take its parent's events
            self.lost = True
            return
        for watch, mask, _, name in self._queue.read(0):
            if mask & self._fatal:
                self.lost = True
            elif mask & self._ended:
                self._folders.pop(watch, None)
            elif watch in self._folders:
                heard, folder = self._folders[watch]
                if folder or not name.startswith(RECORD):  # each update opens the record
                    heard.add(folder + name if name else folder.removesuffix("/"))

    def wait(self, seconds: float) -> bool:
        """Whether an event is queued within this time."""
        waiting = select.poll()
        waiting.register(self._queue, select.POLLIN)
        return bool(waiting.poll(seconds * 1000))


def events_for(root: str) -> Events | None:
    """None where events prove nothing, or the user has said that none come."""
    polling = os.environ.get("WATCHFILES_FORCE_POLLING", "").lower()
    if sys.platform != "linux" or polling not in ("", "false", "disable", "disabled"):
        return None
    try:
        return Events() if _file_systems(root) <= _LOCAL_FILE_SYSTEMS else None
    except OSError:
        return None


def _file_systems(root: str) -> set[str]:
    """The type of the file system that holds `root`, and of each that is mounted below it."""
    with open("/proc/self/mounts", "rb") as file:
        rows = [os.fsdecode(line).split(" ")[1:3] for line in file]
    mounts = {
        re.sub(r"\\(\d{3})", lambda code: chr(int(code[1], 8)), place).rstrip("/") + "/": type
        for place, type in rows
    }
    top = os.path.join(root, "")
    holder = max((place for place in mounts if top.startswith(place)), key=len, default="")
    return {mounts.get(holder, ""), *(it for place, it in mounts.items() if place.startswith(top))}
