"""What all frameworks read code with. Internal.

Linking asks what type a term has. A framework asks what was written: which string, which
list, which call with which arguments. This package answers that, and knows no framework's rules.
"""
