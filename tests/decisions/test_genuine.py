import numpy as np
import pytest

from facespan.decisions.genuine import GenuineScores
from tests.decisions.test_screening import faces, together


@pytest.mark.parametrize("noise", [0.3, 1.0])
def test_the_fit_recovers_how_near_faces_are_to_their_person(noise):
    samples = together(*(faces(person, 4, noise=noise) for person in range(50)))
    fitted = GenuineScores.fit(samples.vectors, samples.qualities, np.repeat(np.arange(50), 4))
    assert fitted.fidelity == pytest.approx(1 / np.hypot(1, noise), abs=0.01)
    poor, unknown, good = fitted.fidelities([0.5, 0, 1.2])
    assert poor < unknown < good == fitted.fidelity
