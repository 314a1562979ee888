"""People and attackers before the camera of a capture session."""
