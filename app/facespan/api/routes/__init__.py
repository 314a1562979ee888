"""One module for each group of routes. A route parses, calls one use case and returns."""
