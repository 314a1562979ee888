"""The exact search for the nearest subjects in memory, on plain arrays."""
