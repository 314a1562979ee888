"""Keep an archive in step with a folder of photos and videos."""
