"""One plain function for each task, and the workspace that they share. Internal.

A stage finds its work by comparing digests with the store, and never asks doit what changed.
"""
