"""Error rates on a gallery's own samples."""
