"""Find a subject whatever the case of its name."""

from facespan.errors import Invalid
from facespan.service.open_gallery import OpenGallery
from facespan.store import subjects


def as_stored(gallery: OpenGallery, name: str) -> str:
    """The name of the subject that differs from `name` in case at most, or else `name` itself."""
    with gallery.snapshot() as reading:
        if subjects.ids_by_name(reading.connection, reading.gallery, [name]):
            return name
        similar = subjects.similar_names(reading.connection, reading.gallery, name)
    same = [each for each in similar if each.lower() == name.lower()]
    if len(same) > 1:
        raise Invalid(f"'{name}' could be '{same[0]}' or '{same[1]}'. Spell it as it is stored.")
    return same[0] if same else name
