"""facespan import, from a running CompreFace"""

from contextlib import closing

from facespan.cli.commands.enroll import finish, prepare_gallery
from facespan.cli.compreface import Collection, pull
from facespan.cli.folders import People
from facespan.client import Client
from facespan.errors import Invalid


def import_collection(url: str, key: str | None, gallery: str, as_json: bool) -> None:
    if not key:
        raise Invalid("Give the collection's API key with --api-key, or in COMPREFACE_API_KEY.")
    collection = Collection(url, key)
    with closing(collection.http), Client() as client:
        prepare_gallery(client.gallery(gallery))
        outcomes = list(pull(collection, client.gallery(gallery)))
    finish(gallery, People(), outcomes, as_json)
