"""Time Facespan beside its peers, and each feature through each interface."""
