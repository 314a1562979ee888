"""The steps of `facespan group`: from unsorted files to a folder for each person."""
