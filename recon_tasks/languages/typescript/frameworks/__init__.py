"""What only a library's conventions can tell: endpoints, requests and hooks. Internal.

Each believes a callee only if it evaluates to the library's own.
"""
