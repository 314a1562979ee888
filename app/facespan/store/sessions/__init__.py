"""Capture sessions, and the failures in a row that lock a subject."""
