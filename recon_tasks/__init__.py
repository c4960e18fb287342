"""recon keeps a knowledge graph of a repository current for the price of what changed."""

__version__ = "0.1.0"
