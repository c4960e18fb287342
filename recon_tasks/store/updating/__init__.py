"""Replace parts of the graph, and keep its indexes true. Internal."""
