"""Identifying, verifying and comparing."""
