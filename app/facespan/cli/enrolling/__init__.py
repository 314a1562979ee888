"""Enrolling many people: from folders, a roster or a CompreFace server."""
