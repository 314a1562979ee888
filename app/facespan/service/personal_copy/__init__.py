"""A person's own copy of all that a gallery holds on them, as a zip."""
