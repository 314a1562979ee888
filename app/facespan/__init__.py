"""Facespan recognises a person from a set of images."""
