"""Judges whether the frames of a capture session show one solid head that turns when asked."""
