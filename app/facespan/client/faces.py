"""Find the faces of any number of photos and clips, in as many requests as that takes."""

import os
from collections.abc import Mapping
from typing import Any

from facespan.client.batching import batches
from facespan.client.sets import Set, body, named_items, part
from facespan.client.transport import Transport
from facespan.errors import Invalid, TooLarge
from facespan.schemas.models import Faces, FoundFace, ModelList
from facespan.schemas.sets import InputReport

# Well under the server's default limits, and a few seconds' work.
FILES_PER_REQUEST = 100
BYTES_PER_REQUEST = 32 * 2**20

Part = tuple[str, Any, str]


def find_faces(api: Transport, images: Set, options: Mapping[str, Any]) -> Faces:
    """One answer, in which `index` counts the inputs of all requests."""
    if options["as_set"]:
        return api.ask(Faces, "POST", "/v1/faces", params=options, **body(files=images))
    model = None
    faces: list[FoundFace] = []
    inputs: list[InputReport] = []
    parts = (part(*named) for named in named_items(images))
    for batch in batches(parts, FILES_PER_REQUEST, BYTES_PER_REQUEST, _size):
        for answer in _answers(api, batch, options):
            model, first = answer.model, len(inputs)
            faces += [
                each.model_copy(update={"index": first + each.index}) for each in answer.faces
            ]
            inputs += [
                each.model_copy(update={"index": first + each.index}) for each in answer.inputs
            ]
    if model is None:
        raise Invalid("Finding faces needs at least one image or clip, and there is none.")
    return Faces(model=model, faces=faces, inputs=inputs)


def _size(file: Part) -> int:
    content = file[1]
    return len(content) if isinstance(content, bytes) else int(content.seek(0, os.SEEK_END))


def _answers(api: Transport, batch: list[Part], options: Mapping[str, Any]) -> list[Faces]:
    """A batch that passes one of the server's limits is halved, down to the file at fault."""
    form = [("files", file) for file in batch]
    try:
        return [api.ask(Faces, "POST", "/v1/faces", params=options, files=form)]
    except TooLarge as error:
        if half := len(batch) // 2:
            return _answers(api, batch[:half], options) + _answers(api, batch[half:], options)
        report = InputReport(index=0, name=batch[0][0], status="unreadable", detail=error.detail)
        model = options["model"] or api.ask(ModelList, "GET", "/v1/models").models[0].name
        return [Faces(model=model, faces=[], inputs=[report])]
