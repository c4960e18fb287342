"""Data models: one module for each family of libraries, and what they share. Internal."""
