"""Two replicas on a two-node Ray cluster, beside one that keeps its own index.

test_cluster.py runs these, in order, in a network of their own.
"""

import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psycopg
import pytest

from facespan.errors import IndexUnavailable
from testkit.added_model import copy_of_models
from testkit.datasets import lfw_sets
from testkit.embeddings import SECOND_MODEL, SECOND_MODEL_FILE
from testkit.keys import new_key
from testkit.live import START_SECONDS, Server, new_gallery
from testkit.vectors import DIMENSION, angles, lines, person
from tests.search.ray_nodes import RayNodes, attempts_to_leave, kill, shards_on

PROBE = person(7, draw=1)
PRINT_HELD = """
from facespan.search.indexes import Indexes
from facespan.settings import Settings
from facespan.store.connecting import connect
print(*Indexes(connect(Settings()), Settings()).held())
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, postgres):
    with RayNodes() as nodes, ExitStack() as stack:
        head, other = nodes.add(), nodes.add()
        settings = {"database_url": postgres.new_database(), "index_memory_bytes": 2**28}
        settings["encryption_key"] = new_key()
        settings["models"] = copy_of_models(tmp_path_factory.mktemp("models"))
        servers = []
        for address in None, nodes.address, nodes.address:
            server = Server(tmp_path_factory.mktemp("replica"), ray_address=address, **settings)
            server.env |= nodes.env
            servers.append(server.launch())
            stack.callback(server.kill)
        local, *replicas = (server.wait_until_ready() for server in servers)
        yield SimpleNamespace(nodes=nodes, head=head, other=other, local=local, replicas=replicas)


@pytest.fixture
def galleries(site):
    """One gallery of mixed ranks, through the local replica and then the two on Ray."""
    local = new_gallery(site.local.client, space="vectors", dimension=DIMENSION, rank="full")
    local.import_(lines({f"s{number}": person(number, 1 + number % 5) for number in range(200)}))
    on_ray = [replica.client.gallery(local.name) for replica in site.replicas]
    for gallery in on_ray:
        once_available(gallery)
    return local, *on_ray


def once_available(gallery):
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        try:
            return angles(gallery, PROBE)
        except IndexUnavailable:
            time.sleep(0.1)
    pytest.fail("The index did not come back.")


def test_rankings_equal_the_local_indexs(galleries):
    for seed, top_k in enumerate([1, 5, 50, 300]):
        probe = np.random.default_rng(seed).normal(size=(1 + seed, DIMENSION))
        local, *on_ray = (gallery.identify(probe, top_k=top_k).candidates for gallery in galleries)
        assert len(local) == min(top_k, 200)
        assert on_ray == [local, local]


def test_replicas_share_one_shard_on_each_node(site, galleries):
    assert [len(shards_on(node)) for node in (site.head, site.other)] == [1, 1]


def test_writes_and_erasures_are_seen_at_once(galleries):
    local, writer, reader = galleries
    for number in range(1000, 1004):
        writer.enroll("new", person(number))
        assert reader.identify(person(number, draw=1)).candidates[0].subject == "new"
        writer.erase_subject("new")
        assert angles(reader, PROBE) == angles(local, PROBE)


def test_a_rebuild_switches_every_shard(site, galleries):
    card = Path(site.local.env["FACESPAN_MODELS"], f"{SECOND_MODEL}.card.json")
    fitted = json.loads((Path(__file__).parents[1] / "fixtures/cards/format-1.json").read_text())
    card.write_text(
        json.dumps(fitted | {"file": fitted["file"] | {"name": SECOND_MODEL_FILE.name}})
    )
    local = new_gallery(site.local.client, keep_faces=True)
    on_ray = site.replicas[0].client.gallery(local.name)
    for name, photos in list(lfw_sets().items())[:4]:
        local.enroll(name, photos[:2])
    before = on_ray.identify(photos[3]).candidates
    site.local.client.rebuild(local.name).start(SECOND_MODEL).wait()
    after = on_ray.identify(photos[3]).candidates
    assert before != after == local.identify(photos[3]).candidates
    assert (len(after), after[0].subject) == (4, name)
    on_ray.erase()


def test_a_restored_database_is_noticed_by_every_shard(site, galleries):
    local, *on_ray = galleries
    url = site.local.env["FACESPAN_DATABASE_URL"]
    backup = subprocess.check_output(["pg_dump", "--clean", url])
    local.import_(lines({"s7": person(2000), "s8": person(2001)}), "replace")
    stale = [angles(gallery, PROBE) for gallery in galleries]
    subprocess.check_output(["psql", "-q", "-v", "ON_ERROR_STOP=1", url], input=backup)
    local.enroll("s9", person(9, 1, draw=5))  # As many subjects as before, and a later version.
    restored = angles(local, PROBE)
    assert restored["s7"] < 0.5 < stale[0]["s7"]
    assert [angles(gallery, PROBE) for gallery in on_ray] == [restored] * 2


def test_erasing_a_gallery_frees_it_on_every_shard(site, galleries):
    doomed = new_gallery(site.replicas[0].client, space="vectors", dimension=DIMENSION)
    doomed.import_(lines({f"s{number}": person(number) for number in range(4)}))
    assert len(angles(doomed, PROBE)) == 4
    doomed.erase()
    held = subprocess.check_output([sys.executable, "-c", PRINT_HELD], env=site.replicas[1].env)
    with psycopg.connect(site.local.env["FACESPAN_DATABASE_URL"]) as connection:
        others = connection.execute("SELECT id FROM galleries WHERE subjects > 0")
        assert set(map(int, held.split())) == {id_ for (id_,) in others}


def test_a_lost_shard_never_gives_a_partial_ranking(site, galleries):
    local, first, _ = galleries
    (shard,) = shards_on(site.other)
    shard.kill()
    assert once_available(first) == angles(local, PROBE)
    assert shards_on(site.other) not in ([], [shard])


def test_a_lost_node_gives_503_and_then_the_whole_ranking(site, galleries):
    local, first, second = galleries
    kill(site.other)
    with pytest.raises(IndexUnavailable):
        first.identify(PROBE)
    first.erase_subject("s7")
    first.erase_subject("s8")
    site.nodes.add()
    assert once_available(first) == once_available(second) == angles(local, PROBE)


def test_a_replica_shuts_down_in_order_and_leaves_the_shards_to_the_other(site, galleries):
    shards = shards_on(site.head)
    assert site.replicas[0].stop(signal.SIGTERM) == site.local.stop(signal.SIGTERM)
    assert len(angles(galleries[2], PROBE)) == 200
    assert shards_on(site.head) == shards


def test_ray_tried_to_reach_nothing_outside(site):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.skip("needs a network of its own")
    assert attempts_to_leave() == 0
