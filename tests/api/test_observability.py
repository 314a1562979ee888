import orjson

from facespan.synthetic import photos
from testkit.live import KEY, new_gallery


def test_logs_and_metrics_describe_requests_and_name_no_one(sqlite_server):
    client = sqlite_server.client
    gallery = new_gallery(client, space="pixels", crop="aligned")
    gallery.enroll("Hypatia", photos(1, 3))
    gallery.identify(photos(1, 2))
    client.http.get("/v1/Hypatia")
    client.http.post(f"{gallery.path}/subjects/Hypatia/verify?Hypatia=1", json={"Hypatia": 1})
    answer = client.http.get(f"{gallery.path}/subjects/Hypatia")
    metrics, log = client.http.get("/metrics").text, sqlite_server.log.read_text()

    for secret in ("Hypatia", KEY):
        assert secret not in log + metrics
    for stage in ("decode", "encode", "basis", "scan", "store"):
        assert f'facespan_stage_seconds_count{{stage="{stage}"}}' in metrics
    [line] = [line for line in log.splitlines() if answer.headers["x-request-id"] in line]
    assert orjson.loads(line)["route"] == "/v1/galleries/{gallery}/subjects/{subject}"
