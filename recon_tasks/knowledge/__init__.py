"""What follows from the graph as a whole: workflows, the architecture and its summary. Internal.

It reads the store and returns plain data or text. It writes nothing, and says only what edges,
paths and docstrings show.
"""
