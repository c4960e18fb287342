"""The store's file and tables, and reading the graph from them. Internal."""
