"""Faults and loads that a server must survive."""
