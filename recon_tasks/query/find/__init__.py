"""From words to nodes: targets, search, listings, and the source of what is found. Internal."""
