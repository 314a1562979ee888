"""Create, read and erase galleries."""

from facespan.errors import Conflict
from facespan.schemas.galleries import GalleryInfo, GalleryList, GallerySettings, SpaceSettings
from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.enrollment.erase import scrubbing
from facespan.store import audit, galleries
from facespan.store.audit import Actor
from facespan.store.galleries import Gallery

DEFAULT = "default"
SERVER = Actor("server", "server", None)


def put(
    service: Service, actor: Actor, name: str, asked: GallerySettings
) -> tuple[GalleryInfo, bool]:
    """Create the gallery, or apply to it the settings that were given. True if it is new."""
    given = asked.model_dump(exclude_unset=True)
    with service.database.read() as connection:
        existing = galleries.find(connection, name)
    space = None if existing else service.spaces.open(asked)
    with service.database.write_alone() as connection:
        if gallery := galleries.find(connection, name):
            check_fixed(gallery, given)
            changes = {key: given[key] for key in given.keys() - SpaceSettings.model_fields.keys()}
            settings = gallery.settings.model_copy(update=changes)
            if settings != gallery.settings:
                gallery = galleries.configure(connection, gallery, settings)
                audit.record(connection, actor, "configure_gallery", name)
            return describe(gallery), False
        if space is None:
            raise Conflict("The gallery was erased just now. Send the request again.")
        settings = asked.model_copy(update=space.settings.model_dump())
        gallery = galleries.create(connection, name, settings, space.fingerprint, space.mapper_id)
        audit.record(connection, actor, "create_gallery", name)
        return describe(gallery), True


def ensure_default(service: Service) -> None:
    put(service, SERVER, DEFAULT, GallerySettings())


def describe(gallery: Gallery) -> GalleryInfo:
    return GalleryInfo(
        gallery=gallery.name,
        subjects=gallery.subjects,
        fingerprint=gallery.fingerprint,
        **gallery.settings.model_dump(),
    )


def visible_to(service: Service, caller: Caller) -> GalleryList:
    with service.database.read() as connection:
        every = galleries.list_all(connection)
    return GalleryList(galleries=[describe(each) for each in every if caller.reaches(each.name)])


def erase(service: Service, actor: Actor, name: str) -> None:
    with scrubbing(service) as connection:
        gallery = galleries.get(connection, name)
        galleries.delete(connection, gallery)
        audit.record(connection, actor, "erase_gallery", name)
    service.indexes.drop(gallery.id)


def check_fixed(gallery: Gallery, given: dict[str, object]) -> None:
    for key in SpaceSettings.model_fields:
        value, stored = given.get(key), getattr(gallery.settings, key)
        if value not in (None, stored):
            raise Conflict(
                f"The gallery exists with {key} {stored}, which cannot change to {value}. "
                "Use another name, or erase the gallery first."
            )
