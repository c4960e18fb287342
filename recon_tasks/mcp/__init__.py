"""The MCP server: tool calls in, bounded text out. Internal.

It holds no logic: each tool calls one method of `Project`. Only `tools` needs no SDK.
"""
