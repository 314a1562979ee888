"""Made-up people for the `vectors` space."""

import numpy as np
import orjson

DIMENSION = 32


def person(number, count=4, draw=0, dimension=DIMENSION):
    """Vectors scattered about one person's own direction."""
    centre = np.random.default_rng(number).normal(size=dimension)
    noise = np.random.default_rng([number, draw, 1]).normal(size=(count, dimension))
    return (centre + 0.2 * noise).astype(np.float32)


def lines(people):
    """NDJSON for a mapping of names to vectors."""
    option = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    return b"".join(
        orjson.dumps({"subject": name, "vectors": vectors}, option=option)
        for name, vectors in people.items()
    )


def angles(gallery, probe):
    return {each.subject: each.angle for each in gallery.identify(probe, top_k=1000).candidates}
