import base64
import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from scipy.linalg import subspace_angles

from facespan import errors
from facespan.synthetic import photos, render
from testkit.live import new_gallery
from testkit.vectors import angles, lines, person


@pytest.mark.parametrize("dimension", [32, 128])
def test_the_ranking_equals_brute_force_on_mixed_ranks(client, dimension):
    random = np.random.default_rng(dimension)
    people = {f"s{n}": random.normal(size=(random.integers(1, 9), dimension)) for n in range(300)}
    gallery = new_gallery(client, space="vectors", dimension=dimension, rank="full")
    gallery.import_(lines(people))
    probes = [random.normal(size=(rank, dimension)) for rank in (1, 3, 8)]
    for probe in [*probes, people["s7"][:1] + 1e-3 * probes[0]]:
        truth = sorted((subspace_angles(v.T, probe.T).min(), name) for name, v in people.items())
        found = gallery.identify(probe, top_k=10).candidates
        assert [each.subject for each in found] == [name for _, name in truth[:10]]
        assert [each.angle for each in found] == pytest.approx([a for a, _ in truth[:10]], abs=1e-5)


def test_rendered_faces_are_recognised_under_new_light(pixels):
    for number in range(5):
        pixels.enroll(f"p{number}", photos(number, 8))
    for number in range(5):
        answer = pixels.identify(photos(number, 4, seed=1), top_k=3)
        assert [len(answer.candidates), answer.candidates[0].subject] == [3, f"p{number}"]
        assert (answer.decision, answer.subject) == ("uncalibrated", None)


def test_max_angle_sets_the_threshold(vectors):
    vectors.enroll("ada", person(1))
    vectors.enroll("bob", person(2))
    known, stranger = (vectors.identify(person(n, draw=1), max_angle=0.4) for n in (1, 3))
    assert (known.decision, known.subject, known.candidates[0].threshold) == ("match", "ada", 0.4)
    assert (stranger.decision, stranger.subject, len(stranger.candidates)) == ("unknown", None, 2)
    with pytest.raises(errors.Invalid, match="not both"):
        vectors.identify(person(1), max_angle=0.4, false_match_rate=0.01)


def test_a_near_tie_names_no_one_even_with_one_candidate(vectors):
    vectors.enroll("ada", person(1))
    vectors.enroll("twin", person(1))
    answer = vectors.identify(person(1, draw=1), max_angle=0.4, top_k=1)
    assert (answer.decision, answer.subject, len(answer.candidates)) == ("unknown", None, 1)
    assert "equally near" in answer.reason


def test_verify_and_compare_give_the_angle_of_identify(client, vectors):
    vectors.enroll("ada", person(1))
    probe = person(1, draw=1)
    angle = pytest.approx(angles(vectors, probe)["ada"], abs=1e-6)
    verified = vectors.verify("ada", probe, max_angle=0.4)
    assert (verified.decision, verified.angle) == ("match", angle)
    assert vectors.verify("ada", person(2), max_angle=0.4).decision == "unknown"
    assert client.compare(person(1), probe).angles == [angle]


def test_compare_gives_all_angles_ascending(sqlite_client):
    left, right = person(1, 5), person(2, 3)
    answer = sqlite_client.compare(left, right, rank="full")
    assert answer.angles == pytest.approx(sorted(subspace_angles(left.T, right.T)), abs=1e-5)


def test_foreign_vectors_are_not_judged_as_embeddings(sqlite_client):
    sets = [person(1, draw=draw, dimension=128) for draw in (0, 1)]
    assert sqlite_client.compare(*sets).decision == "uncalibrated"


def test_compare_draws_principal_vectors_that_look_alike(sqlite_client):
    options = {"space": "pixels", "crop": "aligned", "pictures": True}
    answer = sqlite_client.compare(photos(1, 6), photos(1, 6, seed=1), **options)
    assert (len(answer.angles), len(answer.pictures)) == (12, 3)
    first = answer.pictures[0]
    left, right = (
        np.asarray(Image.open(io.BytesIO(base64.b64decode(png))))
        for png in (first.left, first.right)
    )
    assert left.shape == (48, 42)
    assert np.corrcoef(left.ravel(), right.ravel())[0, 1] > 0.95


def test_a_mirrored_face_is_in_the_subspace_only_with_mirrors(sqlite_client):
    face = render(1, (50, 0))
    for mirror, inside in [(True, True), (False, False)]:
        options = {"space": "pixels", "crop": "aligned", "mirror": mirror}
        assert (sqlite_client.compare(face, face[:, ::-1], **options).angles[0] < 1e-3) == inside


def test_a_full_rank_past_a_quarter_of_the_dimension_is_refused(client):
    gallery = new_gallery(client, space="vectors", dimension=32, rank="full")
    gallery.enroll("ada", person(1, 8))
    with pytest.raises(errors.RankTooHigh):
        gallery.enroll("ada", person(1, 1, draw=1))
    with pytest.raises(errors.RankTooHigh):
        gallery.identify(person(1, 9))
    assert gallery.subject("ada").samples == 8


def test_parallel_requests_get_the_answers_of_single_ones(pixels):
    for number in range(4):
        pixels.enroll(f"p{number}", photos(number, 5))
    probes = [photos(number % 4, 3, seed=number) for number in range(12)]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(pixels.identify, probes)) == [pixels.identify(p) for p in probes]
