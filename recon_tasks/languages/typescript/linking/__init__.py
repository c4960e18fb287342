"""Facts to nodes and edges. Internal.

`modules` finds the file behind a specifier, `evaluator` finds where a term leads, and `link` makes
edges of that. Other files are seen only through lookups, and no parser is loaded.
"""
