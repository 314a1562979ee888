"""Training and using mappers."""
