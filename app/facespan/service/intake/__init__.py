"""From a request's inputs to the samples of one person."""
