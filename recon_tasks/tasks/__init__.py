"""The task graph, and the only code that knows doit. Internal.

It does no work of its own: each task calls a stage. Importing this package does not import doit,
so that a run with nothing to do never pays for it.
"""
