"""From cameras to visits: decode, track, send through the client, and notify."""
