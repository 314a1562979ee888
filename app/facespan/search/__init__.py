"""The in-memory index of bases, kept in step with the store."""
