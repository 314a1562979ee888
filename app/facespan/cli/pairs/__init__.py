"""`facespan compare --pairs`: score a list of pairs of sets, and give the ROC figures."""
