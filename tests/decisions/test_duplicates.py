import numpy as np

from facespan.decisions.duplicates import BLOCK, is_new


def test_only_the_first_of_each_direction_is_new():
    random = np.random.default_rng(0)
    directions = random.normal(size=(400, 16))
    picks = random.integers(400, size=3 * BLOCK)
    vectors = (directions[picks] * random.uniform(0.5, 2, (len(picks), 1))).astype(np.float32)
    expected = [pick >= 50 and pick not in picks[:place] for place, pick in enumerate(picks)]
    assert is_new(vectors, directions[:50].astype(np.float32), 1e-5).tolist() == expected
