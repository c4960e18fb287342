"""Translates the templates of Vue, Svelte and Angular to code, line for line. Internal.

`markup` finds elements and what is inserted between them, a module for each framework says what
its directives mean, and `code` writes the result. Nothing here knows scopes or terms.
"""
