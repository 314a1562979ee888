"""Section 3: from an image p to its initial feature vector x, and back."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from facespan.errors import NothingUsable
from facespan.invariance.photometric import Floats, edges_and_lines

Descriptor = Literal["pixels", "edges"]

SIDE = 32  # The paper's. Faces are squeezed to this square.
BATCH = 16  # Images whose edge maps fit in a core's cache.
NEGLIGIBLE = 1e-7  # A variance of unit rows that float32 cannot tell from zero.
MIN_COMPONENTS = 4  # The smallest space in which a subspace of rank 1 is allowed.
MAX_IMAGES = 12_000  # For the PCA. More hardly move the axes, and each takes 8 KB.


def unit(vectors: Floats) -> Floats:
    """Rows scaled to length 1. A row of zeros stays so."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, np.finfo(np.float32).tiny))


def standardise(images: Floats) -> Floats:
    """Each image as a row with zero mean and unit length."""
    rows = images.reshape(len(images), -1)
    return unit(rows - rows.mean(axis=1, keepdims=True))


def describe(images: Floats, descriptor: Descriptor) -> Floats:
    """Standardised rows for (n, SIDE, SIDE) images in 0..1. The paper's are `pixels`."""
    if descriptor == "pixels":
        return standardise(images)
    batches = np.split(images, range(BATCH, len(images), BATCH))
    return np.concatenate([standardise(edges_and_lines(batch)) for batch in batches])


@dataclass(frozen=True, eq=False)
class Eigenfaces:
    descriptor: Descriptor
    centre: Floats  # (descriptor length,)
    axes: Floats  # (descriptor length, dimension), scaled so that x has a mean variance of 1
    mean_picture: Floats  # (SIDE * SIDE,)
    pictures: Floats  # (dimension, SIDE * SIDE)

    def project(self, images: Floats) -> Floats:
        parts = np.split(images, range(MAX_IMAGES, len(images), MAX_IMAGES))
        return np.concatenate(
            [(describe(part, self.descriptor) - self.centre) @ self.axes for part in parts]
        )

    def leading(self, count: int) -> "Eigenfaces":
        return replace(self, axes=self.axes[:, :count], pictures=self.pictures[:count])

    def draw(self, features: Floats) -> Floats:
        """The (n, SIDE, SIDE) standardised images that feature vectors stand for."""
        return (features @ self.pictures + self.mean_picture).reshape(-1, SIDE, SIDE)


def fit_eigenfaces(images: Floats, descriptor: Descriptor, components: int) -> Eigenfaces:
    """At most `components` principal axes of the images' descriptors."""
    images = images[np.random.default_rng(0).permutation(len(images))[:MAX_IMAGES]]
    centred = describe(images, descriptor)
    centre = centred.mean(axis=0)
    centred -= centre
    variances, axes = _principal_axes(centred)
    count = min(components, int(np.count_nonzero(variances > NEGLIGIBLE)))
    if count < MIN_COMPONENTS:
        raise NothingUsable(f"Training needs more than {MIN_COMPONENTS} different images.")
    axes = axes[:, :count] / np.sqrt(variances[:count].mean())

    # The features are uncorrelated, so regressing the pixels on them needs no solve. For the
    # `pixels` descriptor this gives back the paper's eigenvectors.
    features, pixels = centred @ axes, standardise(images)
    pictures = (features / np.square(features).sum(axis=0)).T @ pixels
    return Eigenfaces(descriptor, centre, axes, pixels.mean(axis=0), pictures)


def _principal_axes(centred: Floats) -> tuple[Floats, Floats]:
    """Variances, largest first, and their axes as columns, by the cheaper decomposition."""
    if 2 * len(centred) < centred.shape[1]:
        axes, spreads, _ = np.linalg.svd(centred.T, full_matrices=False)
        return np.square(spreads) / np.float32(len(centred)), axes
    variances, axes = np.linalg.eigh(centred.T @ centred / np.float32(len(centred)))
    return variances[::-1], axes[:, ::-1]
