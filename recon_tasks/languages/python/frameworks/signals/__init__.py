"""The halves of signals and events: what sends, and what receives. Internal."""
