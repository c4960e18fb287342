"""Read-only answers from the store, as plain data. Internal.

It never builds, prints or knows who asks.
"""
