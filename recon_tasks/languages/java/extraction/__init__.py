"""From one file's bytes to the facts of `facts.py`. Internal.

It sees no path and no other file, and never fails: what can't be parsed is a problem.
"""
