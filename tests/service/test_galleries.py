import pytest

from facespan import errors
from testkit.vectors import DIMENSION, person


def test_a_default_gallery_exists_from_the_start(client):
    info = client.gallery().info()
    assert (info.space, info.crop, info.rank, info.dimension) == (
        "embedding",
        "detect",
        "auto",
        128,
    )


def test_put_creates_once_and_fills_in_defaults(client):
    settings = {"space": "pixels", "crop": "aligned"}
    first, second = (client.http.put("/v1/galleries/twice", json=settings) for _ in range(2))
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json() == second.json()
    assert (first.json()["mirror"], first.json()["preprocess"]) == (True, "raw")
    assert "twice" in [each.gallery for each in client.galleries()]


def test_put_can_be_told_only_to_create(client, vectors):
    headers = {"if-none-match": "*"}
    refused = client.http.put(vectors.path, json={"retention_days": 1}, headers=headers)
    assert (refused.status_code, vectors.info().retention_days) == (412, None)
    assert client.http.put(f"{vectors.path}-new", headers=headers).status_code == 201


def test_put_needs_no_body(client):
    assert client.http.put("/v1/galleries/bare").json()["space"] == "embedding"


def test_policy_can_change_but_the_space_cannot(vectors):
    vectors.create(false_match_rate=0.01).create(retention_days=30)
    assert (vectors.info().false_match_rate, vectors.info().retention_days) == (0.01, 30)
    with pytest.raises(errors.Conflict, match="rank auto"):
        vectors.create(rank="full", false_match_rate=0.5)
    assert vectors.info().false_match_rate == 0.01
    assert vectors.create(retention_days=None).info().retention_days is None


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"space": "vectors"}, "needs `dimension`"),
        ({"space": "vectors", "dimension": 16, "rank": 5}, "at most 4"),
        ({"dimension": 512}, "dimension 128"),
        ({"mirror": True}, "belongs to the space pixels"),
        ({"spaec": "pixels"}, "spaec"),
        ({"false_match_rate": 0}, "false_match_rate"),
    ],
)
def test_impossible_settings_are_refused_with_their_cause(sqlite_client, settings, cause):
    with pytest.raises(errors.Invalid, match=cause):
        sqlite_client.gallery("refused").create(**settings)
    with pytest.raises(errors.NotFound):
        sqlite_client.gallery("refused").info()


def test_a_gallery_made_again_under_its_name_starts_empty(vectors):
    vectors.enroll("ada", person(1))
    assert vectors.identify(person(1)).candidates
    vectors.erase()
    with pytest.raises(errors.NotFound):
        vectors.identify(person(1))
    vectors.create(space="vectors", dimension=DIMENSION)
    assert vectors.identify(person(1)).candidates == []
