"""What every language needs, written once. Internal.

It may not import a language. Nothing is imported here, so a command loads only the files it uses.
"""
