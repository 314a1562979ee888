"""The facespan command."""
