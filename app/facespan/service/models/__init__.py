"""Embedding models: adding and listing them, and the faces that they give."""
