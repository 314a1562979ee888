"""Tell other programs about visits."""
