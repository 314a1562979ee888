"""From bytes to aligned faces."""
