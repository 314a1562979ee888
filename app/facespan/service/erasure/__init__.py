"""Erasures that outlast a restore, and those that are due."""
