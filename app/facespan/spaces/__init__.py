"""The ways in which a face becomes a vector."""
