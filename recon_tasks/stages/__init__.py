"""One plain function for each task. Internal.

A stage finds its work in the workspace and the store, and never asks doit what changed.
"""
