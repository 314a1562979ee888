"""The results of `facespan search`, as tables, JSON and a page of faces."""
