"""Enrolling, changing and erasing subjects."""
