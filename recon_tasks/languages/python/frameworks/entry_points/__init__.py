"""Commands and tasks: the ways into a program that a library declares. Internal."""
