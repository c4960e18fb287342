"""Tell a store that recon left from one that something else changed. Internal.

SQLite notices a torn page but not a changed byte, nor an older copy put in the file's place. So
a build ends by writing the file's stamp and digest beside it. The stamp vouches for the file where
it lies, and the digest for a copy, as in CI. While a build writes, the seal says so; if it dies,
SQLite's journal and its own integrity check take over.
"""

import os
from contextlib import suppress

from xxhash import xxh3_128

from recon_tasks.config import Layout
from recon_tasks.paths import stamp
from recon_tasks.store.disk.connection import Access, Condition, DatabaseError, is_damage
from recon_tasks.store.disk.folder import Folder, touch
from recon_tasks.store.graph import schema
from recon_tasks.store.graph.database import Store

NAME = "store.seal"

_BROKEN = b"writing"
_QUICKLY_READ = 8_000_000  # bytes


class Seal:
    def __init__(self, layout: Layout) -> None:
        self._path = layout.store
        self._cache = Folder(layout.cache)
        self._text = self._cache.read(NAME) or b""

    def open_store(self, access: Access) -> tuple[Store | None, Condition]:
        """The store, if it can be trusted and holds a whole graph."""
        if not os.path.isfile(self._path) or os.path.islink(self._path):
            return None, "missing"
        store = None
        condition: Condition = "damaged"
        try:
            holds = self._holds()
            store = Store(self._path, access)
            if store.version not in (0, schema.VERSION):
                condition = "other_format"
            elif holds or (self._text == _BROKEN and store.is_whole()):
                if store.meta("linked"):
                    return store, "sound"
                condition = "missing"
        except DatabaseError as error:
            if access == "write" and not is_damage(error):
                raise
        if store:
            store.close()
        return None, condition

    def break_(self) -> None:
        """Call this before the first write to the store."""
        self._write(_BROKEN)

    def renew(self, *, quickly: bool = False) -> None:
        """Call this after the store is closed. `quickly` leaves a large digest to `complete`."""
        if not self.has_stamp():
            touch(self._path)
            waits = quickly and os.path.getsize(self._path) > _QUICKLY_READ
            self._write(self._stamp() + (b"" if waits else self._digest()))

    def complete(self) -> None:
        """Add a digest that was left out.

        It takes no lock: a build first replaces the seal, so this then adds to a file that is gone.
        """
        with suppress(OSError), open(self._cache.place(NAME), "r+b") as file:
            if file.read() == self._stamp():
                file.write(self._digest())

    def revoke(self) -> None:
        """Make the next run distrust the store."""
        self._write(b"damaged")

    def _write(self, text: bytes) -> None:
        if text != self._text:
            self._cache.write(NAME, text)
            self._text = text

    def _stamp(self) -> bytes:
        return b"%d " % stamp(os.stat(self._path))

    def has_stamp(self) -> bool:
        return self._text.startswith(self._stamp())

    def _holds(self) -> bool:
        return self.has_stamp() or self._text.partition(b" ")[2] == self._digest()

    def _digest(self) -> bytes:
        digest, buffer = xxh3_128(), memoryview(bytearray(1 << 18))
        with open(self._path, "rb", buffering=0) as file:
            while size := file.readinto(buffer):
                digest.update(buffer[:size])
        return digest.hexdigest().encode()
