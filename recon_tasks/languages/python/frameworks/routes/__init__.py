"""HTTP endpoints: one module for each web framework, and what they share. Internal."""
