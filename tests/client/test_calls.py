import json
import socket
import subprocess
import sys
from typing import get_args

import pytest

from facespan import errors, synthetic
from facespan.client import Client, Unreachable
from facespan.schemas.subjects import SubjectOrder
from testkit.live import new_gallery
from testkit.vectors import lines, person
from tests.client.stand_in import answering


def problem(kind):
    body = {"title": "", "status": kind.status, "code": kind.code, "detail": "Not now."}
    headers = {"content-type": "application/problem+json", "retry-after": "0"}
    return kind.status, headers, json.dumps(body).encode()


def test_importing_it_loads_neither_opencv_nor_the_server():
    code = "import sys, facespan.client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "facespan.client" in loaded
    heavy = {"cv2", "numpy", "PIL", "fastapi", "sqlalchemy", "facespan.api", "facespan.service"}
    assert not heavy & set(loaded)


def test_it_raises_the_errors_of_the_api_with_their_members(sqlite_client):
    with pytest.raises(errors.NotFound):
        sqlite_client.gallery("missing").info()
    with pytest.raises(errors.NothingUsable) as raised:
        new_gallery(sqlite_client, space="pixels", crop="aligned").identify(b"no image")
    assert raised.value.extra["inputs"][0]["status"] == "unreadable"


@pytest.mark.parametrize("name", ["..", ".", "", "a/b"])
def test_a_name_cannot_address_something_else(sqlite_client, name):
    gallery = new_gallery(sqlite_client, space="vectors", dimension=4)
    with pytest.raises(errors.Invalid):
        gallery.erase_subject(name)
    assert gallery.info().gallery == gallery.name


def test_subjects_are_listed_past_one_page(sqlite_client):
    gallery = new_gallery(sqlite_client, space="vectors", dimension=4)
    gallery.import_(b'{"subject":"%d","vectors":[[1,0,0,0]]}\n' % n for n in range(1001))
    assert [each.subject for each in gallery.subjects()] == [str(n) for n in range(1001)]


def test_an_overloaded_server_is_sent_the_whole_upload_again(tmp_path):
    (tmp_path / "face.png").write_bytes(synthetic.photo(1))
    verdict = b'{"decision":"match","angle":0.1,"threshold":1,"inputs":[]}'
    with (
        answering(problem(errors.Overloaded), (200, {}, verdict)) as (url, received),
        Client(url, "key") as client,
    ):
        assert client.gallery().verify("Ada", tmp_path).decision == "match"
    assert [synthetic.photo(1) in body for body in received] == [True, True]


@pytest.mark.parametrize(
    ("kind", "patience"), [(errors.DatabaseUnavailable, 60), (errors.Overloaded, 0)]
)
def test_nothing_else_is_tried_again(kind, patience):
    with (
        answering(problem(kind)) as (url, _),
        Client(url, "key", patience=patience) as client,
        pytest.raises(kind),
    ):
        client.galleries()


@pytest.mark.parametrize(
    ("status", "kind"), [(200, Unreachable), (502, Unreachable), (413, errors.TooLarge)]
)
def test_an_answer_that_is_not_facespans_is_an_error(status, kind):
    with (
        answering((status, {}, b"<html>")) as (url, _),
        Client(url, "key") as client,
        pytest.raises(kind, match="not as Facespan does"),
    ):
        client.galleries()


def test_a_refused_connection_says_what_to_check():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        with Client(url, "key") as client, pytest.raises(Unreachable, match="facespan serve"):
            client.galleries()


def test_a_cut_off_export_leaves_the_good_file_in_place(tmp_path):
    (tmp_path / "backup").write_text("good")
    cut_off = b'{"facespan_export":1}\n{"subject":"Ada","vectors":[[1,0,0,0]]}\n'
    with (
        answering((200, {}, cut_off)) as (url, _),
        Client(url, "key") as client,
        pytest.raises(Unreachable, match="cut off"),
    ):
        client.gallery().export_to(tmp_path / "backup")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"backup": "good"}


def test_subjects_are_sorted_as_the_server_sorts_them(client, vectors):
    names = [
        "zoe",
        "Émile",
        "李明",
        "Zoë",
        "o'Neil",
        "O Neil",
        "𠮷田",
        "\uff5a",
        "Ada",
        "10",
        "9",
        "%",
    ]
    vectors.import_(lines({name: person(n, n % 3 + 1) for n, name in enumerate(names)}))
    vectors.enroll("Émile", person(1, draw=1))
    for sort in get_args(SubjectOrder):
        page = client.http.get(f"{vectors.path}/subjects", params={"sort": sort}).json()
        expected = [each["subject"] for each in page["subjects"]]
        assert [each.subject for each in vectors.subjects(sort=sort)] == expected
    uncounted = client.http.get(f"{vectors.path}/subjects?search=zoe&total=false").json()
    assert (len(uncounted["subjects"]), uncounted["total"]) == (2, None)
