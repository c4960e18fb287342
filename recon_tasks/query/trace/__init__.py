"""Along the edges: neighbours, chains, and what a change reaches. Internal."""
