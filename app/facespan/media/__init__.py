"""Decoding bytes into pictures and video frames."""
