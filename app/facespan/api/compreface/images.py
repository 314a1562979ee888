"""The images of a request, and the ids by which CompreFace's clients know enrolled ones."""

from typing import Annotated
from uuid import UUID

from fastapi import Depends, Request
from pydantic import RootModel

from facespan.api.bodies import forms, json_sets
from facespan.api.bodies.uploads import as_upload
from facespan.errors import Invalid
from facespan.service.intake.inputs import Upload

# A sample's id has 12 hexadecimal digits, as the last group of a UUID does.
UUID_PREFIX = "00000000-0000-4000-8000-"
MAX_PARTS = 16  # Some clients send their options as further parts.


def to_image_id(sample_id: str) -> str:
    return UUID_PREFIX + sample_id


def to_sample_id(image_id: UUID) -> str:
    """Any other UUID gives an id that no sample has."""
    return str(image_id).removeprefix(UUID_PREFIX)


async def _uploads(request: Request, *fields: str) -> list[Upload]:
    """Files of a form, or base64 in JSON."""
    if forms.is_form(request):
        too_many = json_sets.too_many_files(request.app.state.service.settings)
        parts = await forms.read_parts(request, MAX_PARTS, too_many)
        found = {part.field: as_upload(part) for part in parts if part.field in fields}
    elif "json" in request.headers.get("content-type", ""):
        found = await json_sets.read_json(
            request,
            RootModel[dict[str, object]],
            lambda body: {
                field: json_sets.from_base64(text)
                for field in fields
                if isinstance(text := body.root.get(field), str)
            },
        )
    else:
        found = {}
    if missing := [field for field in fields if field not in found]:
        raise Invalid(f"The request has no image `{missing[0]}`.", cause="part_missing")
    return [found[field] for field in fields]


async def _one_image(request: Request) -> Upload:
    return (await _uploads(request, "file"))[0]


async def _two_images(request: Request) -> list[Upload]:
    return await _uploads(request, "source_image", "target_image")


OneImage = Annotated[Upload, Depends(_one_image)]
TwoImages = Annotated[list[Upload], Depends(_two_images)]
