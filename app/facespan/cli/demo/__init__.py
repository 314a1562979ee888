"""The demo command, and the people who appear in it."""
