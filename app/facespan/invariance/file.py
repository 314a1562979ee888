"""A mapper's file: an .npz archive of plain arrays, one of which is a JSON header."""

import io
import json
import zipfile
from collections.abc import Mapping
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from facespan.errors import Invalid, TooLarge
from facespan.invariance.eigenfaces import MIN_COMPONENTS, SIDE, Descriptor, Eigenfaces, describe
from facespan.invariance.manifold import Manifold
from facespan.invariance.mapper import Mapper, Stage
from facespan.invariance.nuisances import MAX_BINS, MAX_NUISANCES, Nuisance
from facespan.invariance.photometric import Floats

FORMAT = 1
MAX_BYTES = 32 * 2**20  # Over twice the largest file that training makes.


def dump(mapper: Mapper, about: Mapping[str, Any]) -> bytes:
    """The same bytes for the same mapper. `about` is any JSON that should travel with it."""
    header = {
        "format": FORMAT,
        "descriptor": mapper.eigenfaces.descriptor,
        "temperature": mapper.temperature,
        "mirror": mapper.mirror,
        "stages": [[vars(nuisance) for nuisance in stage.nuisances] for stage in mapper.stages],
        "about": about,
    }
    arrays = {name: a for name, a in vars(mapper.eigenfaces).items() if name != "descriptor"}
    for number, stage in enumerate(mapper.stages):
        parts = {"cells": stage.cells, "transforms": stage.transforms, "variances": stage.variances}
        arrays |= {f"{number}/{name}": a for name, a in (parts | vars(stage.manifold)).items()}
    # Half precision moves an angle by about 1e-4, and halves the file.
    packed: dict[str, Any] = {name: array.astype("<f2") for name, array in arrays.items()}
    file = io.BytesIO()
    np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **packed)
    return file.getvalue()


def load(data: bytes) -> tuple[Mapper, dict[str, Any]]:
    """The mapper and its `about`, from bytes that need not be trusted."""
    if len(data) > MAX_BYTES:
        raise TooLarge(f"A mapper's file may have {MAX_BYTES} bytes, and this has {len(data)}.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            kinds = {entry.compress_type for entry in archive.infolist()}
        _require(kinds == {zipfile.ZIP_STORED}, "it is compressed, so its size is not bounded")
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if header["format"] == FORMAT:
                return _checked(_mapper(header, arrays)), dict(header["about"])
    except Exception as error:  # zipfile, numpy and json raise a dozen kinds between them.
        raise Invalid(f"The mapper's file is damaged: {error!s:.200}.") from error
    raise Invalid(
        f"The mapper's file has format {header['format']!r:.20}, and this version reads {FORMAT}. "
        "Upgrade Facespan."
    )


def _checked(mapper: Mapper) -> Mapper:
    """Map one image, since finite arrays can still overflow when they are multiplied."""
    with np.errstate(over="raise", invalid="raise"):
        vectors, _ = mapper.map(np.eye(SIDE, dtype=np.float32)[None])
    _require(np.isfinite(vectors).all() and vectors.any(), "it gives no features")
    return mapper


def _mapper(header: dict[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Mapper:
    def read(name: str, *shape: int) -> Floats:
        array = arrays[name]
        _require(array.dtype == "<f2" and array.shape == shape, f"'{name}' is not {shape} float16")
        _require(array.size and np.isfinite(array).all(), f"'{name}' is empty or not finite")
        return array.astype(np.float32)

    descriptor, temperature = header["descriptor"], float(header["temperature"])
    _require(descriptor in get_args(Descriptor), "the descriptor is unknown")
    _require(temperature == 0 or 1 <= temperature < np.inf, "the temperature is out of range")
    _require(1 <= len(header["stages"]) <= MAX_NUISANCES, "it has too few or too many stages")
    length = describe(np.zeros((1, SIDE, SIDE), np.float32), descriptor).shape[1]
    dimension = len(arrays["pictures"])
    _require(dimension >= MIN_COMPONENTS, "it has too few components")
    eigenfaces = Eigenfaces(
        descriptor,
        read("centre", length),
        read("axes", length, dimension),
        read("mean_picture", SIDE * SIDE),
        read("pictures", dimension, SIDE * SIDE),
    )
    stages = []
    for number, entries in enumerate(header["stages"]):
        nuisances = tuple(_nuisance(**entry) for entry in entries)
        bins, modelled = len(arrays[f"{number}/cells"]), len(arrays[f"{number}/whiteners"][0])
        _require(modelled <= dimension, "it has a covariance larger than its dimension")
        _require(bins <= MAX_BINS and len(nuisances) <= MAX_NUISANCES, "it has too many bins")
        cells = read(f"{number}/cells", bins, len(nuisances)).astype(np.intp)
        counts = [len(nuisance.values) for nuisance in nuisances]
        _require(((cells >= 0) & (cells < counts)).all(), "a bin has no value")
        whiteners = read(f"{number}/whiteners", bins, modelled, modelled)
        variances = read(f"{number}/variances", dimension)
        scales = np.append(whiteners.diagonal(axis1=1, axis2=2), variances)
        _require((scales > 0).all(), "a variance is not positive")
        manifold = Manifold(read(f"{number}/means", bins, dimension), whiteners)
        transforms = read(f"{number}/transforms", bins, dimension, dimension)
        _require(transforms.any(axis=(1, 2)).all(), "a transform is zero")
        stages.append(Stage(nuisances, cells, manifold, transforms, variances))
    return Mapper(eigenfaces, tuple(stages), temperature, bool(header["mirror"]))


def _nuisance(name: str, values: list[Any]) -> Nuisance:
    _require(2 <= len(values) <= MAX_BINS, "a nuisance has too few or too many values")
    if all(isinstance(value, str) for value in values):
        return Nuisance(str(name), tuple(values))
    numbers = tuple(float(value) for value in values)
    _require(np.isfinite(numbers).all() and (np.diff(numbers) > 0).all(), "bins do not ascend")
    return Nuisance(str(name), numbers)


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
