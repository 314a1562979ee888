"""The options and the output of `facespan watch`."""
