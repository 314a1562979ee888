"""Galleries of made-up vectors."""

from benchmarks.speed import inputs
from facespan.client import Gallery
from testkit.live import Server


def fill(server: Server, subjects: int, seed: int) -> Gallery:
    gallery = server.client.gallery(str(subjects))
    gallery.create(space="vectors", dimension=inputs.DIMENSION)
    gallery.import_(inputs.write_gallery(server.data.with_name("subjects.ndjson"), seed, subjects))
    return gallery
