import io

import compreface
import httpx
import pytest
from PIL import Image

from testkit.live import new_gallery

RECOGNITION = "/api/v1/recognition"


class Collection:
    """A gallery, reached as CompreFace's clients do: with a key that is limited to it."""

    def __init__(self, server, scopes=("match", "enroll"), **settings):
        self.gallery = new_gallery(server.client, **settings)
        self.key = server.client.create_key("a client", scopes, [self.gallery.name]).key
        self.http = httpx.Client(
            base_url=server.url + RECOGNITION,
            headers={"x-api-key": self.key},
            trust_env=False,
            timeout=60,
        )
        self.sdk = compreface.CompreFace("http://127.0.0.1", str(server.port))
        self.recognition = self.sdk.init_face_recognition(self.key)
        self.faces = self.recognition.get_face_collection()
        self.subjects = self.recognition.get_subjects()


@pytest.fixture
def new_collection(sqlite_server, models):
    made = []

    def make(server=sqlite_server, **settings):
        made.append(Collection(server, **settings))
        return made[-1]

    yield make
    for each in made:
        each.http.close()


@pytest.fixture
def collection(new_collection):
    return new_collection(keep_faces=True)


@pytest.fixture(scope="session")
def people(data):
    """The photos of a few people, as bytes."""
    folders = sorted((data / "lfw" / "sets").iterdir())[:8]
    return {each.name: [file.read_bytes() for file in sorted(each.iterdir())] for each in folders}


def side_by_side(right, left, scale=0.72):
    side = round(250 * scale)
    both = Image.new("RGB", (side + 250, 250))
    both.paste(Image.open(io.BytesIO(right)), (side, 0))
    both.paste(Image.open(io.BytesIO(left)).resize((side, side)))
    both.save(file := io.BytesIO(), "JPEG", quality=95)
    return file.getvalue()


def middle_face(result):
    """LFW's named person is in the middle of the photo."""
    return min(result, key=lambda face: abs(face["box"]["x_min"] + face["box"]["x_max"] - 250))


def failure(response):
    assert response.json().keys() == {"message", "code"}
    return response.status_code, response.json()["code"]
