"""The impostor model, screening, grouping and error rates, on plain arrays."""
