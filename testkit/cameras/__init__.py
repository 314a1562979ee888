"""Scenes, camera servers and a running `watch`."""
