"""Uses of a model's fields by name: in a keyword, a string or a class's options. Internal."""
