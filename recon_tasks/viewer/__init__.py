"""The graph for the eye: drawings in DOT and Mermaid, and the HTML page. Internal.

It turns answers into text, and never builds or writes a file. The page's own code is in `assets/`.
"""
