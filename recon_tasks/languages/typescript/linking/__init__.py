"""Facts to nodes and edges. Internal.

`modules` finds the file behind a specifier, `evaluator` finds where a term leads, `names` asks it
once for each of a file's terms, and `link` makes edges of that. Other files are seen only through
lookups, and no parser is loaded.
"""
