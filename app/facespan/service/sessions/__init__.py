"""Capture sessions: a browser shows a face, and only the backend learns the result."""
