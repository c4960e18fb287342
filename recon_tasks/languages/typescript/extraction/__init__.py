"""One file's bytes to its facts. Internal.

`source` is the way in for code and `settings` for the files that steer imports. Nothing here knows
a path or another file, and only `settings` can be imported without loading a parser.
"""
