"""From one file's bytes to the facts of `facts.py`. Internal.

It sees no path and no other file, and never fails: what can't be parsed is a problem.

| file | job |
|---|---|
| `files` | the package and the imports; the way in |
| `classes`, `lombok` | definitions, into the `outline` |
| `statements`, `expressions` | bodies, into the terms that `code` collects |
| `syntax`, `repair` | the tree, and what one node says |
| `settings` | builds and an application's settings |
"""
