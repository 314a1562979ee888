"""Request bodies: their limits, and how each kind is parsed."""
