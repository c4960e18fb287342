"""From facts to nodes and edges. Internal.

It evaluates expressions to values, seeing other files only through `Lookups`. It may not know
syntax trees, and it knows frameworks only as the hooks in `extension`.
"""
