"""What a change did to the graph: `results` is the answer, and `compare` works it out. Internal."""
