"""The files under `.ste/state/`: their names and their bytes. Internal.

It reads the store and returns bytes. It writes no file, and knows no language.
"""
