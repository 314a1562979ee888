"""Large galleries to time the scan on: random ones, and ones blended from real faces."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from facespan.spaces.pixels import MIRROR, OVAL, SIZE
from facespan.subspace.basis import Basis, unit
from testkit import datasets
from testkit.embeddings import Embeddings, with_faces

Photos = NDArray[np.float32]
"""(people, photos, dimension), of length 1."""

DIMENSION, PHOTOS, PROBE_PHOTOS = 128, 10, 5
PIXELS_PROBE_PHOTOS = 3
# Half of the probes show enrolled people and half show strangers.
PROBES = 10
# With three parents each, a hundred real people make more than 100,000 different blends.
PARENTS = 3
REAL_PHOTOS = 7  # As many as LFW's sets have.


@dataclass(frozen=True)
class Gallery:
    photos: Photos
    bases: list[Basis]
    probe_photos: Photos
    probes: list[Basis]


def random_gallery(subjects: int, ranks: tuple[int, ...]) -> Gallery:
    """People are random directions, and their photos lie 45 degrees off.

    Probes have the highest of the ranks that their photos allow.
    """
    rng = np.random.default_rng(0)
    photos = rng.standard_normal((subjects + PROBES, PHOTOS + PROBE_PHOTOS, DIMENSION), np.float32)
    photos += rng.standard_normal((len(photos), 1, DIMENSION), np.float32)
    return _gallery(*_split(photos, PHOTOS), ranks, probe_ranks=(min(max(ranks), PROBE_PHOTOS),))


def embedding_gallery(subjects: int, ranks: tuple[int, ...]) -> Gallery:
    """Each photo is a sum of the embeddings of three LFW or CFP people. Probes have ranks 1-5."""
    rng, real = np.random.default_rng(0), _embeddings()
    photos = np.zeros((subjects + PROBES, PHOTOS + PROBE_PHOTOS, DIMENSION), np.float32)
    for parent in rng.integers(len(real), size=(PARENTS, len(photos), 1)):
        photos += real[parent, rng.integers(real.shape[1], size=photos.shape[:2])]
    return _gallery(*_split(photos, PHOTOS), ranks, probe_ranks=tuple(range(1, PROBE_PHOTOS + 1)))


def pixel_gallery(subjects: int) -> Gallery:
    """Each photo blends three Yale faces under one light. With mirrors, rank 20 against rank 6."""
    rng, real = np.random.default_rng(0), _yale_pixels()
    shape = (subjects + PROBES, PHOTOS + PIXELS_PROBE_PHOTOS)
    lights = rng.random((shape[0], real.shape[1])).argsort()[:, : shape[1]]
    photos = sum(
        real[parent, lights] for parent in rng.integers(len(real), size=(PARENTS, shape[0], 1))
    )
    enrolled, probes = (_with_mirrors(part) for part in _split(np.asarray(photos), PHOTOS))
    return _gallery(enrolled, probes, (enrolled.shape[1],), probe_ranks=(probes.shape[1],))


def _split(photos: Photos, enrolled: int) -> tuple[Photos, Photos]:
    """Photos to enroll, and other photos: of the last people enrolled and of some who are not."""
    photos /= np.sqrt(np.einsum("...i,...i", photos, photos))[..., None]
    half = PROBES // 2
    return photos[half:-half, :enrolled], photos[-PROBES:, enrolled:]


def _gallery(
    photos: Photos, probe_photos: Photos, ranks: tuple[int, ...], probe_ranks: tuple[int, ...]
) -> Gallery:
    return Gallery(photos, _bases(photos, ranks), probe_photos, _bases(probe_photos, probe_ranks))


def _bases(photos: Photos, ranks: tuple[int, ...], batch: int = 250) -> list[Basis]:
    """Each person's leading singular vectors, taking the ranks in turn."""
    bases: list[Basis] = []
    for start in range(0, len(photos), batch):
        rows = photos[start : start + batch].astype(np.float64)
        axes = np.linalg.eigh(rows @ rows.mT).eigenvectors.mT[:, : -max(ranks) - 1 : -1]
        bases.extend(unit(axes @ rows).astype(np.float32))
    return [basis[: ranks[number % len(ranks)]] for number, basis in enumerate(bases)]


def _with_mirrors(photos: Photos) -> Photos:
    return np.concatenate([photos, photos[..., MIRROR]], axis=1)


def _yale_pixels() -> Photos:
    """The people who were photographed under all the lights."""
    people = datasets.yale().values()
    complete = [paths for paths in people if len(paths) == max(map(len, people))]
    faces = [[Image.open(path).resize(SIZE) for path in paths] for paths in complete]
    return np.array(faces, np.float32)[..., OVAL]


def _embeddings() -> Photos:
    people = datasets.lfw_sets() | datasets.cfp_frontals()
    found = [with_faces(photos) for photos in Embeddings().of_people(people)]
    return np.array([photos[:REAL_PHOTOS] for photos in found if len(photos) >= REAL_PHOTOS])
