"""Calls that a task queue, a thread or an executor makes. Internal."""
