"""Keep a project's graph up to date, and hand out views of it. Internal."""
