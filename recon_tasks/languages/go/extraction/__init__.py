"""One file's bytes to its facts. It knows no path and no other file. Internal.

`walker` holds the state of a walk. `types`, `expressions` and `statements` each have the rules for
their kinds of node, and `definitions` reads the top level.
"""
