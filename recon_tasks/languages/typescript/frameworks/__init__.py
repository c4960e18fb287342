"""What only a library's conventions can tell: endpoints and requests. Internal.

Each reads the file's invocations, and believes a callee only if it evaluates to the library's own.
"""
