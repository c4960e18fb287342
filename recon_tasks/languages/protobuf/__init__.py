"""Protocol Buffers: messages as entities, and RPCs as endpoints. Internal.

`kit/rpc.py` ties the endpoints to the code that serves and calls them.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from recon_tasks.languages import Conventions, Facts, Language, Links, Lookups


class _Conventions(Conventions):
    titles: ClassVar[Mapping[str, str]] = {"protobuf": "Protocol Buffers"}


class Protobuf(Language):
    name = "protobuf"
    version = "1"
    files: ClassVar[Mapping[str, str]] = {"*.proto": "proto"}

    def conventions(self) -> Conventions:
        return _Conventions()

    def extract(self, content: bytes, dialect: str) -> Facts:
        from recon_tasks.languages.protobuf.parsing import read_file

        return read_file(content)

    def link(self, path: str, body: Any, lookups: Lookups) -> Links:
        from recon_tasks.languages.protobuf.linking import link

        return link(path, body)

    def compose(self, path: str, pending: Any, lookups: Lookups) -> Links:
        from recon_tasks.languages.protobuf.linking import compose

        return compose(path, pending, lookups)
