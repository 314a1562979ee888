"""Two replicas on Postgres behind nginx, as docker/compose.yaml runs them."""

import json
import re
import shutil

import pytest

from facespan import errors
from facespan.client import Client
from facespan.synthetic import photos
from testkit.drills.replicas import add_at_once, fail_in_turn
from testkit.drills.stack import DOCKER, SERVICES, running_stack
from testkit.live import KEY, new_gallery, postgres_programs
from testkit.vectors import DIMENSION, angles, lines, person
from tests.conftest import require


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    require(postgres_programs() and shutil.which("nginx"), "Postgres and nginx")
    with running_stack(tmp_path_factory.mktemp("stack")) as stack:
        yield stack


@pytest.fixture
def gallery(stack):
    return new_gallery(stack.client, space="vectors", dimension=DIMENSION)


def test_replicas_that_start_together_set_the_database_up_once(stack):
    assert [event.action for event in stack.client.audit("default").events] == ["create_gallery"]
    assert "already exists" not in stack.logs()


def test_nginx_spreads_requests_over_the_replicas(stack):
    ids = [stack.client.http.get("/v1/galleries").headers["x-request-id"] for _ in range(30)]
    for replica in stack.replicas:
        assert any(each in replica.log.read_text() for each in ids)


def test_one_replica_sees_at_once_what_the_other_did(stack, gallery):
    writer, reader = (replica.client.gallery(gallery.name) for replica in stack.replicas)
    for number in range(5):
        writer.enroll("ada", person(number))
        assert angles(reader, person(number))["ada"] < 1e-3
        writer.erase_subject("ada")
        assert angles(reader, person(number)) == {}
    key = stack.replicas[0].client.create_key("brief", ["match"])
    with Client(stack.replicas[1].url, key.key) as holder:
        assert holder.galleries()
        stack.replicas[0].client.revoke_key(key.id)
        with pytest.raises(errors.Unauthorized):
            holder.galleries()


def test_twenty_concurrent_additions_all_arrive(stack, sqlite_client):
    assert add_at_once(stack.client) == add_at_once(sqlite_client) == {"additions": 20}


@pytest.mark.parametrize("name", ["a?b", "100%", "%41", "a b#c", "李明", "...", "a\\b;c"])
def test_nginx_passes_names_on_unchanged(gallery, name):
    assert gallery.enroll(name, person(1)).subject == gallery.subject(name).subject == name
    gallery.erase_subject(name)
    assert gallery.info().subjects == 0


def test_nginx_streams_large_bodies_and_the_refusals_of_them(stack, gallery):
    body = lines({str(number): person(number, 50) for number in range(300)})
    assert gallery.import_(iter([body])).imported == 300
    assert len(b"".join(gallery.export())) > len(body) > 5_000_000
    with pytest.raises(errors.Conflict):
        gallery.import_(body * 8)
    wrong = {"authorization": "Bearer wrong"}
    assert stack.client.http.post("/v1/compare", content=body, headers=wrong).status_code == 401
    assert gallery.info().subjects == 300


def test_no_answer_is_wrong_while_a_replica_and_postgres_crash(stack):
    counts = fail_in_turn(stack, rounds=1, calls=40)
    assert counts["unanswered"] > 0
    assert counts["erasures"] > 0


def test_no_log_or_metric_holds_a_name_a_key_or_a_face(stack):
    http, key = stack.client.http, stack.client.create_key("door", ["match"]).key
    gallery = new_gallery(stack.client, space="pixels", crop="aligned")
    subject = f"{gallery.path}/subjects/Hypatia"
    gallery.enroll("Hypatia", photos(1, 3))
    gallery.set_metadata("Hypatia", {"of": "Hypatia"})
    stack.client.audit(gallery.name, "Hypatia")
    http.get(subject, headers={"authorization": f"Bearer {key}", "referer": "http://a/Hypatia"})
    http.post(f"{subject}/verify", json={"vectors": [[0.7654321]]})
    http.post(f"{subject}/verify", files={"files": ("Hypatia.png", photos(1, 1)[0][:200])})
    for broken in ("%00", "%", "x" * 20_000):
        assert http.get(subject + broken).json()["status"] in (400, 404)
    metrics = "".join(replica.client.http.get("/metrics").text for replica in stack.replicas)
    for replica in stack.replicas:
        assert replica.stop() == 0
    for method in ("GET", "DELETE"):
        assert http.request(method, subject).json()["code"] == "unavailable"
    for secret in ("Hypatia", key, KEY, "7654321", "PNG"):
        assert secret not in stack.logs() + metrics
    assert all(map(json.loads, stack.nginx_log.read_text().splitlines()))


def test_the_compose_file_has_no_default_secret_and_publishes_only_nginx_on_loopback():
    secrets = re.findall(r"(?:PASSWORD|KEY): (.*)", (DOCKER / "compose.yaml").read_text())
    secrets.remove("${FACESPAN_ENCRYPTION_KEY:-}")  # An older deployment has none.
    assert len(secrets) == 3
    assert all(re.search(r"\$\{\w+:\?|^\*password", value) for value in secrets)
    published = {name: each["ports"] for name, each in SERVICES.items() if "ports" in each}
    assert published == {"nginx": ["${PUBLISH:-127.0.0.1:8000}:8080"]}
