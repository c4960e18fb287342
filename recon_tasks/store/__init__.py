"""What recon keeps between runs: the record, artifacts and the store. Internal.

The *record* (`.doit.db`) is doit's manifest and the memory of parsed facts. An *artifact* is one
source's facts. The *store* is the linked graph, and the work still owed. All SQL is here. Nothing
here knows a language, YAML or doit.
"""
