"""Bases, principal angles and decisions, on plain arrays (Beveridge et al. 2009)."""
