"""What extraction leaves: the manifest, facts remembered by content, and artifacts. Internal."""
