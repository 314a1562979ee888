"""The use cases without a server, for tests that must act between two steps of one of them."""

from contextlib import contextmanager

from facespan.schemas.galleries import GallerySettings
from facespan.schemas.subjects import EnrollOptions
from facespan.service import galleries
from facespan.service.access import Caller
from facespan.service.context import open_service
from facespan.service.enrollment.enroll import enroll
from facespan.service.intake.inputs import Inputs
from facespan.service.open_gallery import OpenGallery
from facespan.settings import Settings
from testkit.vectors import DIMENSION

ADMIN = Caller("admin", "admin", None, frozenset({"admin"}), None)
GALLERY = "people"


@contextmanager
def service_with_gallery(folder, database_url):
    with open_service(Settings(data=folder, database_url=database_url)) as service:
        settings = GallerySettings(space="vectors", dimension=DIMENSION)
        galleries.put(opened(service), settings)
        yield service


def opened(service, gallery=GALLERY):
    return OpenGallery(service, ADMIN, gallery)


def add(service, name, vectors, gallery=GALLERY):
    inputs = Inputs(vectors=vectors.tolist())
    return enroll(opened(service, gallery), name, inputs, EnrollOptions())[0]
