"""Bases and principal angles, on plain arrays (Beveridge et al. 2009)."""
