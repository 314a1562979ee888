import pytest

from testkit.live import new_gallery
from testkit.vectors import DIMENSION

GOOD = {"vectors": [[1.0] * DIMENSION]}
FILE = ("a.png", b"not an image")


@pytest.fixture(scope="module")
def gallery(sqlite_client):
    return new_gallery(sqlite_client, space="vectors", dimension=DIMENSION)


@pytest.mark.parametrize(
    ("method", "path", "request_", "code", "cause"),
    [
        ("POST", "/identify?topk=3", {"json": GOOD}, "invalid_request", "topk"),
        ("POST", "/identify?top_k=0", {"json": GOOD}, "invalid_request", "top_k"),
        ("POST", "/identify?max_angle=nan", {"json": GOOD}, "invalid_request", "max_angle"),
        ("POST", "/identify", {"json": GOOD | {"more": 1}}, "invalid_request", "more"),
        ("POST", "/identify", {"json": {"vectors": []}}, "invalid_request", "at least 1"),
        ("POST", "/identify", {"json": {"vectors": [[1, 2]]}}, "invalid_request", "has 2 values"),
        ("POST", "/identify", {"json": {}}, "invalid_request", "either"),
        ("POST", "/identify", {"content": b"\xff\xd8"}, "invalid_request", "multipart"),
        ("POST", "/identify", {"files": {"file": FILE}}, "invalid_request", "needs `files`"),
        ("POST", "/identify", {"files": {"files": (None, "a.png")}}, "invalid_request", "=@"),
        ("POST", "/identify", {"files": {"files": FILE}}, "invalid_request", "not images"),
        ("POST", "/identify-all", {"json": GOOD}, "invalid_request", "embedding"),
        ("POST", "/subjects/nobody/verify", {"json": GOOD}, "not_found", "nobody"),
        ("PATCH", "/subjects/a", {"data": {"subject": "b"}}, "invalid_request", "Content-Type"),
        ("GET", "?verbose=1", {}, "invalid_request", "no query parameters"),
        ("GET", "/identify", {}, "method_not_allowed", "Allow"),
        ("DELETE", "/subjects/", {}, "not_found", "no such path"),
    ],
)
def test_a_mistake_gets_problem_json_with_its_cause(
    sqlite_client, gallery, method, path, request_, code, cause
):
    answer = sqlite_client.http.request(method, gallery.path + path, **request_)
    assert answer.headers["content-type"] == "application/problem+json"
    problem = answer.json()
    assert (problem["code"], problem["status"]) == (code, answer.status_code)
    assert cause in problem["detail"]


def test_an_error_does_not_echo_the_input(sqlite_client, gallery):
    answer = sqlite_client.http.post(f"{gallery.path}/identify", json={"vectors": [[0.123, "sec"]]})
    assert answer.status_code == 422
    assert "0.123" not in answer.text
    assert "sec" not in answer.text


@pytest.mark.parametrize(
    ("request_", "name", "message"),
    [
        ({"json": {"rank": "high"}}, "rank", "Should be 'auto' or 'full', or a whole number."),
        ({"json": {"retention_days": -1}}, "retention_days", "Should be greater than 0."),
        ({"json": {"int": 1}}, "int", "There is no such field."),
    ],
)
def test_a_validation_problem_names_the_field_in_plain_words(
    sqlite_client, request_, name, message
):
    problem = sqlite_client.http.put("/v1/galleries/unmade", **request_).json()
    assert problem["fields"] == [{"name": name, "message": message}]
    assert problem["type"] == "urn:facespan:problem:invalid_request"


def test_only_the_detail_gives_advice_about_http(sqlite_client):
    problem = sqlite_client.http.get("/v1/galleries/unmade").json()
    assert problem["cause"] == "gallery_not_found"
    assert "PUT" not in problem["message"]
    assert problem["detail"].startswith(problem["message"])
    assert "PUT" in problem["detail"]
