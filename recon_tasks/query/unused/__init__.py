"""Find the code that nothing reaches. Internal."""
