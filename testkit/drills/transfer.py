"""Load a large gallery, restart on it, and move it to another database."""

import time

from testkit.drills.usage import MB, spending
from testkit.vectors import lines, person

DIMENSION = 128
SAMPLES = 10
GALLERY = "large"
MAX_RISE_MB = 150  # Whatever the size of the gallery, since both directions stream.


def write_subjects(file, subjects):
    with file.open("wb") as output:
        for number in range(subjects):
            output.write(lines({f"s{number}": person(number, SAMPLES, dimension=DIMENSION)}))


def load(server, file, subjects):
    gallery = server.client.gallery(GALLERY).create(space="vectors", dimension=DIMENSION)
    with spending(server) as spent:
        assert gallery.import_(file).imported == subjects
    assert spent["peak_rise_mb"] < MAX_RISE_MB, spent
    return {"subjects": subjects, "file_mb": file.stat().st_size / MB, **spent}


def save(server, file):
    with spending(server) as spent:
        server.client.gallery(GALLERY).export_to(file)
    assert spent["peak_rise_mb"] < MAX_RISE_MB, spent
    return {"file_mb": file.stat().st_size / MB, **spent}


def restart(server):
    server.stop()
    started = time.monotonic()
    gallery = server.start().client.gallery(GALLERY)
    assert gallery.identify(_probe(0)).subject == "s0"
    return {"seconds_to_first_match": time.monotonic() - started}


def rankings(server):
    gallery = server.client.gallery(GALLERY)
    return [gallery.identify(_probe(number), top_k=10) for number in range(-10, 10)]


def _probe(number):
    """Negative numbers are strangers."""
    return person(number % 2**31, 3, draw=1, dimension=DIMENSION)
