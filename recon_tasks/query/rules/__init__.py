"""Hold the graph against the `[[rules]]` of the settings. Internal."""
