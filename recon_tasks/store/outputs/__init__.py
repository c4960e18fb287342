"""The rows of what is derived from the graph: slices, workflows and the architecture. Internal."""
