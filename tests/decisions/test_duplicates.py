import numpy as np

from facespan.decisions.duplicates import BLOCK, first_occurrences


def test_each_vector_points_to_the_first_of_its_direction():
    random = np.random.default_rng(0)
    directions = random.normal(size=(400, 16))
    picks = random.integers(400, size=3 * BLOCK)
    vectors = (directions[picks] * random.uniform(0.5, 2, (len(picks), 1))).astype(np.float32)
    expected = [pick if pick < 50 else 50 + picks.tolist().index(pick) for pick in picks]
    assert first_occurrences(vectors, directions[:50].astype(np.float32), 1e-5).tolist() == expected
