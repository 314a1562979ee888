"""Visits, and the samples that are stored with them."""
