"""Which files count, whether they changed, and what git says. Internal.

It only reads, and knows nothing of languages, the store or doit.
"""
