from facespan.settings import MIB
from testkit.drills.memory import heavy_requests, send_at_once
from testkit.drills.usage import MB
from testkit.live import Server

BUDGET = 440 * MIB


def test_heavy_requests_at_once_stay_within_the_budget_on_many_cores(tmp_path, models):
    with Server(tmp_path, models=models, workers=32, memory_bytes=BUDGET) as server:
        mixes = heavy_requests(server.client, scale=0.1)
        send_at_once(server, mixes["phone photos"][:1])  # This loads the models.
        requests = [request for each in mixes.values() for request in each[:4]]
        assert send_at_once(server, requests)["peak_rise_mb"] < BUDGET / MB
