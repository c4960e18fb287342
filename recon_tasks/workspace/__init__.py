"""What a run works on and with: the open caches, what differs on disk, and workers. Internal.

It knows neither doit nor the stages.
"""
