import io
import json
from importlib.resources import files

import numpy as np
import pytest
from numpy.testing import assert_allclose

from facespan.errors import Invalid, TooLarge
from facespan.invariance import file
from tests.invariance import rendered


@pytest.fixture(scope="module")
def data():
    return file.dump(rendered.mapper(joint=False), {"note": "kept"})


def rewritten(data, header=(), save=np.savez, **changes):
    with np.load(io.BytesIO(data)) as original:
        arrays = dict(original)
    text = json.dumps(json.loads(arrays["header"].tobytes()) | dict(header))
    arrays |= {"header": np.frombuffer(text.encode(), np.uint8), **changes}
    save(output := io.BytesIO(), **{k: v for k, v in arrays.items() if v is not None})
    return output.getvalue()


def test_a_saved_mapper_gives_the_same_features_and_the_same_bytes(data):
    mapper, about = file.load(data)
    images = rendered.faces(100, 10).images
    assert about == {"note": "kept"}
    assert_allclose(mapper.map(images)[0], rendered.mapper(joint=False).map(images)[0], atol=5e-3)
    assert file.dump(mapper, about) == data


@pytest.mark.parametrize(
    "changes",
    [
        {"axes": None},
        {"centre": np.zeros(3, "<f2")},
        {"centre": np.array([{"a": "pickle"}])},
        {"0/variances": np.full(60, np.nan, "<f2")},
        {"0/cells": np.full((5, 1), 9, "<f2")},
        {"1/transforms": np.zeros((2, 60, 60), "<f2")},
        {
            "axes": np.full((1936, 60), 6e4, "<f2"),
            "centre": np.full(1936, 6e4, "<f2"),
            "0/transforms": np.full((5, 60, 60), 6e4, "<f2"),
        },
        {"header": {"descriptor": "other"}},
        {"header": {"stages": []}},
        {"save": np.savez_compressed},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_a_file_with_wrong_contents_is_refused(data, changes):
    with pytest.raises(Invalid, match="damaged"):
        file.load(rewritten(data, **changes))


def test_a_file_that_is_cut_off_or_altered_is_refused(data):
    middle = len(data) // 2
    altered = data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]
    for damaged in (b"", b"not a zip", data[:middle], altered):
        with pytest.raises(Invalid, match="damaged"):
            file.load(damaged)


def test_a_later_format_asks_for_an_upgrade(data):
    with pytest.raises(Invalid, match=r"format 2.*Upgrade"):
        file.load(rewritten(data, {"format": 2}))


def test_an_oversized_file_is_refused():
    with pytest.raises(TooLarge, match=str(file.MAX_BYTES)):
        file.load(bytes(file.MAX_BYTES + 1))


def test_the_built_in_mapper_fits_in_5_mb():
    assert len(files("facespan.invariance").joinpath("builtin.npz").read_bytes()) <= 5_000_000
