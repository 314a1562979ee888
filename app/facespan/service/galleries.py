"""Create, read, configure and erase galleries."""

from dataclasses import replace
from typing import Any

from facespan.errors import Conflict, PreconditionFailed
from facespan.schemas.galleries import GalleryInfo, GalleryList, GallerySettings, SpaceSettings
from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.enrollment.retention import erase_all_due
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.models.remapping import switch_mapper
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.store import audit, faces, galleries
from facespan.store.audit import Actor
from facespan.store.galleries import Gallery

DEFAULT = "default"
SERVER = Actor("server", "server", None)


def put(
    gallery: OpenGallery, asked: GallerySettings, *, only_new: bool = False, only_old: bool = False
) -> tuple[GalleryInfo, bool]:
    """Create the gallery, or apply to it the settings that were given. True if it is new."""
    if only_old or gallery.dry_run:
        stored, is_new = gallery.stored, False
    else:
        stored, is_new = get_or_create(gallery.service, gallery.caller, gallery.name, asked)
    if is_new:
        return describe(stored), True
    if only_new:
        raise PreconditionFailed(f"Gallery '{stored.name}' exists already.", cause="gallery_exists")
    given = asked.model_dump(exclude_unset=True)
    can_switch = stored.settings.space == "embedding"
    mapper = given.pop("mapper", stored.settings.mapper) if can_switch else stored.settings.mapper
    check_fixed(stored, given)
    space = None
    if mapper != stored.settings.mapper:
        settings = gallery.space.settings.model_copy(update={"mapper": mapper})
        space = gallery.service.spaces.open(settings)
    changes = {key: given[key] for key in given.keys() - SpaceSettings.model_fields.keys()}
    if changes or space:
        with gallery.write(scrub=changes.get("keep_faces") is False) as change:
            switched = replace(change, gallery=switch_mapper(change, space)) if space else change
            stored = _configure(switched, changes)
            if gallery.dry_run:
                erase_all_due(replace(change, gallery=stored))
    return describe(stored), False


def get_or_create(
    service: Service, actor: Actor, name: str, asked: GallerySettings
) -> tuple[Gallery, bool]:
    """The gallery, and whether it is new. One that exists is left as it is."""
    with service.database.read() as connection:
        if gallery := galleries.find(connection, name):
            return gallery, False
    space = service.spaces.open(asked)
    settings = asked.model_copy(update=space.settings.model_dump())
    with service.database.write_alone() as connection:
        if gallery := galleries.find(connection, name):
            return gallery, False
        audit.record(connection, actor, "create_gallery", name)
        gallery = galleries.create(
            connection, name, settings, space.fingerprint, space.mapper_id, space.mapped_by
        )
    return gallery, True


def ensure_default(service: Service) -> None:
    get_or_create(service, SERVER, DEFAULT, GallerySettings())


def describe(gallery: Gallery) -> GalleryInfo:
    return GalleryInfo(
        gallery=gallery.name,
        subjects=gallery.subjects,
        effective_false_match_rate=rate_in_force(None, gallery.settings),
        fingerprint=gallery.fingerprint,
        **gallery.settings.model_dump(),
    )


def visible_to(service: Service, caller: Caller) -> GalleryList:
    with service.database.read() as connection:
        every = galleries.list_all(connection)
    return GalleryList(galleries=[describe(each) for each in every if caller.reaches(each.name)])


def erase(service: Service, actor: Actor, name: str) -> None:
    with service.database.scrubbing() as connection:
        gallery = galleries.get(connection, name)
        galleries.delete(connection, gallery)
        audit.record(connection, actor, "erase_gallery", name)
    service.indexes.drop(gallery.id)
    service.visit_indexes.drop(gallery.id)


def check_fixed(gallery: Gallery, given: dict[str, Any]) -> None:
    for key in SpaceSettings.model_fields:
        value, stored = given.get(key), getattr(gallery.settings, key)
        if value in (None, stored):
            continue
        can_rebuild = key == "model" and stored is not None
        raise Conflict(
            f"Gallery '{gallery.name}' has {key} {stored}, which cannot change to {value}. "
            + ("Rebuild it instead." if can_rebuild else "Use another name, or erase it first."),
            cause="needs_rebuild" if can_rebuild else "setting_fixed",
        )


def _configure(change: Transaction, changes: dict[str, Any]) -> Gallery:
    connection, gallery = change.connection, change.gallery
    settings = gallery.settings.model_copy(update=changes)
    if settings.model_dump() == gallery.settings.model_dump():
        return gallery
    if gallery.settings.keep_faces and not settings.keep_faces:
        faces.erase_all(connection, gallery)
    change.audit("configure_gallery")
    return galleries.configure(connection, gallery, settings)
