import random

import numpy as np
import pytest

from facespan.decisions.impostors import ImpostorModel
from facespan.decisions.searching import SearchedSets, grown, model_of_mixed
from facespan.models.cards import default_card
from facespan.subspace.angles import Panel, principal_angles
from facespan.subspace.basis import Subspace

RATE, LIMIT = 0.001, 10_000


def directions(count, seed=0):
    """At right angles to each other."""
    return np.linalg.qr(np.random.default_rng(seed).normal(size=(128, count)))[0].T


def face(*rows):
    rows = np.array(rows)
    return Subspace((rows / np.linalg.norm(rows, axis=1)[:, None]).astype(np.float32), len(rows))


def between(start, end, degrees):
    return face(np.cos(np.radians(degrees)) * start + np.sin(np.radians(degrees)) * end)


@pytest.fixture
def strangers():
    return [face(row) for row in np.random.default_rng(1).normal(size=(300, 128))]


def among(sets):
    """They are numbered by their positions."""
    panel = Panel([each.basis for each in sets])

    def nearest(probe, count):
        order = np.argsort(panel.minimal_angles([probe.basis])[0], kind="stable")
        return {number: sets[number] for number in order[:count].tolist()}

    shuffled = random.Random(0).sample(sets, len(sets))
    return SearchedSets(nearest, len(sets), model_of_mixed(default_card().scores, shuffled))


def search(sets, probe):
    return among(sets).search(probe, RATE, LIMIT)


def numbers(found):
    return {each.number for each in found}


def test_a_second_pass_finds_what_one_poor_probe_cannot(strangers):
    person, noise, *others = directions(13)
    hers = [between(person, other, 25) for other in others[1:]]
    sets, probe = [between(person, others[0], 56), *hers, *strangers], between(person, noise, 45)
    one_pass = among(sets).one_pass(probe, RATE, LIMIT)
    assert numbers(one_pass.matches) == set(range(1, 11))
    assert numbers(search(sets, probe).matches) == set(range(11))


@pytest.mark.parametrize("chain", [np.arange(5, 90, 5), [45] * 200])
def test_no_faces_in_between_lead_to_another_person(strangers, chain):
    her, him = directions(2)
    sets = [face(him), *(between(her, him, degrees) for degrees in chain), *strangers]
    found = search(sets, face(her)).matches
    assert found
    assert 0 not in numbers(found)


def test_the_mean_of_such_faces_would_lead_there(strangers):
    her, him = directions(2)
    drifted = grown(face(her), [between(her, him, 45)] * 100)
    assert 0 in numbers(search([face(him), *strangers], drifted).matches)


def test_a_track_of_two_people_matches_and_adds_nothing_of_the_other(strangers):
    her, him = directions(2)
    track = face(her + him, her - him)
    assert principal_angles(grown(face(her), [track] * 9).basis, face(her).basis)[0] < 1e-3
    assert numbers(search([track, face(him), *strangers], face(her)).matches) == {0}


def test_a_gallery_of_few_people_with_poor_faces_keeps_its_threshold():
    rng = np.random.default_rng(2)
    people = np.repeat(directions(12), 30, axis=0)
    noise = rng.normal(size=people.shape) / 128**0.5 * rng.uniform(0.3, 1.3, (len(people), 1))
    sets = [face(row) for row in people + noise]
    searched = among(sets)
    by_card = SearchedSets(searched.nearest, len(sets), ImpostorModel(default_card().scores))
    found, most = (each.search(face(people[0]), RATE, LIMIT) for each in (searched, by_card))
    assert numbers(found.matches) == numbers(most.matches) == set(range(30))


def test_the_result_does_not_depend_on_how_far_the_first_scan_went(strangers):
    her, *others = directions(100)
    sets = [between(her, other, 30) for other in others] * 7 + strangers
    found = search(sets, face(her))
    assert (numbers(found.matches), found.truncated) == (set(range(693)), False)


def test_confirming_a_poor_face_adds_those_like_it_and_loses_no_match(strangers):
    her, turned, *others = directions(4)
    poor = between(her, turned, 80)
    sets = [*(between(her, other, 45) for other in others), poor, poor, *strangers]
    plain = search(sets, face(her)).matches
    assert numbers(plain) == {0, 1}
    confirmed = among(sets).search(face(her), RATE, LIMIT, {2: poor}).matches
    assert numbers(confirmed) == {0, 1, 2, 3}
    assert [each.chance for each in confirmed[1:3]] == [each.chance for each in plain]
