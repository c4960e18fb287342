"""From one file's bytes to its facts. Internal.

It settles everything that needs only this file: scopes, which assignment reaches which use, and
narrowing. It may not know the file's path, any other file, or any framework.
"""
