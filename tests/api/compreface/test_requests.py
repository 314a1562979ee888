"""What CompreFace's description promises beyond what its SDK uses."""

import base64
import io
import uuid

import httpx
from PIL import Image

from facespan.api import compreface
from testkit.live import KEY, new_gallery
from tests.api.compreface.conftest import failure, side_by_side

ROUTES = [
    (method, route.path.format(name="Ada", image_id=uuid.UUID(int=1)))
    for router in compreface.ROUTERS
    for route in router.routes
    for method in route.methods
]


def test_every_route_refuses_a_call_without_a_valid_key(sqlite_server):
    with httpx.Client(base_url=sqlite_server.url, trust_env=False) as http:
        for method, path in ROUTES:
            assert failure(http.request(method, path)) == (400, 20)
            assert failure(http.request(method, path, headers={"x-api-key": "no"})) == (404, 10)
    assert len(ROUTES) == 21


def test_a_key_keeps_its_scopes_and_its_one_gallery(new_collection, sqlite_server, people):
    photo = {"file": people["Ali_Naimi"][0]}
    adding, matching = new_collection(scopes=["add"]), new_collection(scopes=["match"])
    assert adding.http.post("faces?subject=Ali", files=photo).status_code == 201
    assert [each.gallery.info().subjects for each in (adding, matching)] == [1, 0]
    assert sqlite_server.client.audit(adding.gallery.name).events[0].action == "enroll"
    assert adding.http.delete("faces").status_code == 403
    assert adding.http.post("recognize", files=photo).status_code == 403
    assert matching.http.post("faces?subject=Ali", files=photo).status_code == 403
    assert matching.http.get("subjects").status_code == 403

    both = [adding.gallery.name, matching.gallery.name]
    key = sqlite_server.client.create_key("two", ["enroll"], both).key
    assert adding.http.get("subjects", headers={"x-api-key": key}).status_code == 403
    adding.http.post("subjects", json={"subject": "In default"}, headers={"x-api-key": KEY})
    assert sqlite_server.client.gallery().subject("In default").samples == 0
    sqlite_server.client.gallery().erase_subject("In default")


def test_bad_requests_get_comprefaces_codes_and_lose_nothing(collection, people, data):
    http, photo = collection.http, {"file": people["Ali_Naimi"][0]}
    http.post("faces?subject=Ali", files=photo)
    assert failure(http.post("faces", files=photo)) == (400, 33)
    assert failure(http.post("recognize", files={"photo": b"x"})) == (400, 34)
    assert failure(http.post("recognize", json={})) == (400, 34)
    assert failure(http.post("recognize?limit=many", files=photo)) == (400, 36)
    assert failure(http.post("recognize", files={"file": b"%PDF"})) == (400, 21)
    clip = min((data / "video").glob("grid_*")).read_bytes()
    assert failure(http.post("recognize", files={"file": clip})) == (400, 21)
    crowd = side_by_side(*(photos[0] for photos in list(people.values())[:2]), scale=1)
    assert failure(http.post("faces?subject=Many", files={"file": crowd})) == (400, 31)
    assert failure(http.get(f"faces/{uuid.uuid4()}/img")) == (404, 11)
    assert failure(http.delete("faces?subject=")) == (400, 36)
    assert http.get("faces").json()["total_elements"] == 1


def test_a_call_that_erases_refuses_what_it_would_ignore(collection, people):
    http = collection.http
    added = http.post("faces/?subject=Tom", files={"file": people["Ali_Naimi"][0]}).json()
    image_id = added["image_id"]
    queries = ["subjects=Tom", "Subject=Tom", "Tom", "subject=Tom&Jerry", "subject=Ada&subject=Tom"]
    refused = [
        *(http.delete(f"faces?{query}") for query in queries),
        http.delete("subjects?subject=Ada"),
        http.delete("subjects/Tom?Jerry"),
        http.delete(f"faces/{image_id}?subject=Ada"),
        http.post("faces/delete?subject=Ada", json=[image_id]),
        http.put("subjects/Tom?Jerry", json={"subject": "Ada"}),
        http.request("DELETE", "faces", json={"subject": "Ada"}),
        http.request("DELETE", "subjects", data={"subject": "Ada"}),
    ]
    assert [failure(each) for each in refused] == [(400, 36)] * len(refused)
    assert all(http.delete(without_a_name).is_error for without_a_name in ("faces/", "subjects/"))
    assert http.get("faces/").json()["faces"] == [added]
    assert http.request("DELETE", "faces?&subject=Tom", json={}).json() == {"deleted": 1}


def test_names_ignore_case(collection, people):
    http, photos = collection.http, people["Ali_Naimi"]
    for photo, name in zip(photos, ["André", "andré", "A. Naimi"], strict=False):
        http.post("faces", params={"subject": name}, files={"file": photo})
    assert failure(http.post("subjects", json={"subject": "ANDRÉ"})) == (400, 43)
    assert http.put("subjects/a. naimi", json="ANDRÉ").json() == {"updated": True}
    assert [each["subject"] for each in http.get("faces?subject=andré").json()["faces"]] == [
        "André"
    ] * 3
    assert http.put("subjects/andré", json={"subject": "ANDRÉ"}).json() == {"updated": True}
    assert http.post("subjects", json={"subject": "Andre"}).status_code == 201
    assert http.get("subjects").json() == {"subjects": ["ANDRÉ", "Andre"]}
    assert http.delete("faces?subject=André").json() == {"deleted": 3}

    collection.gallery.rename("Andre", "André")  # Facespan's own routes tell the two apart.
    assert failure(http.delete("subjects/andré")) == (400, 36)
    assert http.delete("subjects/André").json() == {"subject": "André"}
    assert http.delete("subjects/andré").json() == {"subject": "ANDRÉ"}


def test_faces_are_sent_as_base64_paged_downloaded_and_deleted_together(collection, people):
    http = collection.http
    added = [
        http.post("faces?subject=Ali", json={"file": base64.b64encode(photo).decode()}).json()
        for photo in people["Ali_Naimi"][:3]
    ]
    page = http.get("faces?page=1&size=2&subject=Ali").json()
    assert (page["faces"], page["total_pages"]) == (added[2:], 2)
    assert http.get("faces?subject=nobody").json()["faces"] == []
    image = http.get(f"faces/{added[0]['image_id']}/img").content
    assert Image.open(io.BytesIO(image)).size == (112, 112)
    ids = [added[0]["image_id"], str(uuid.uuid4()), added[1]["image_id"]]
    assert sorted(http.post("faces/delete", json=ids).json(), key=added.index) == added[:2]
    assert http.delete("faces").json() == {"deleted": 1}


def test_a_collection_is_pulled_into_a_gallery(collection, sqlite_server, people, facespan):
    names = list(people)[:3]
    for name in names:
        collection.gallery.enroll(name, people[name][:3])
    collection.subjects.add("No photo yet")
    gallery = new_gallery(sqlite_server.client)
    words = "import", sqlite_server.url, "-g", gallery.name
    assert "COMPREFACE_API_KEY" in facespan(*words, code=2).stderr
    facespan.env["COMPREFACE_API_KEY"] = "wrong"
    assert "refused the key" in facespan(*words, code=4).stderr
    facespan.env["COMPREFACE_API_KEY"] = collection.key
    assert "Enrolled 4 subjects: 9 files added" in facespan(*words).stdout
    assert "0 files added, 9 there already" in facespan(*words).stdout
    assert gallery.subject("No photo yet").samples == 0
    assert [gallery.identify(people[name][4:]).subject for name in names] == names
    assert not list(facespan.temporary.iterdir())
