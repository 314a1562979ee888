"""The calls on one mapper."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, Unpack

from facespan.client.files import files_in, upload_name
from facespan.client.jobs import OnProgress, poll
from facespan.client.options import Training
from facespan.client.sets import AnyPath, Item, Set, body, part
from facespan.client.transport import Transport, segment
from facespan.errors import Invalid
from facespan.schemas.base import Crop
from facespan.schemas.mappers import Features, MapperInfo

Known = Mapping[str, float | str]


class TrainingFailed(Invalid):
    """The server accepted the images, but could not make a mapper of them."""

    code = "training_failed"


class Mapper:
    def __init__(self, transport: Transport, name: str) -> None:
        self.name = name
        self.path = f"/v1/mappers/{segment(name)}"
        self._api = transport

    def train(
        self,
        images: AnyPath | Mapping[str, Item],
        labels: AnyPath | bytes | None = None,
        **options: Unpack[Training],
    ) -> Self:
        """Upload a folder, a zip or images by name, and start training. `wait` waits for its end.

        `labels` is a CSV file. Without one, each image's folder is its subject. With `model`, the
        mapper works on that face model's vectors, and otherwise on pixels.
        """
        form = [("files", part(image, name)) for name, image in _by_name(images, labels)]
        if not form:
            raise Invalid("Training needs images, and there are none.")
        if labels is not None:
            form.append(("labels", part(labels)))
        params = {"name": self.name, **options}
        self._api.send("POST", "/v1/mappers", params=params, files=form)
        return self

    def train_on_gallery(self, gallery: str) -> Self:
        """Start training on a gallery's samples and named visits, with the camera as a nuisance."""
        self._api.send("POST", "/v1/mappers", params={"name": self.name, "gallery": gallery})
        return self

    def wait(self, on_progress: OnProgress | None = None) -> MapperInfo:
        """Return once training has ended. `on_progress` is given the share that is done."""
        info = poll(self.info, on_progress)
        if info.status == "failed":
            raise TrainingFailed(f"Training failed. {info.error}")
        return info

    def info(self) -> MapperInfo:
        return self._api.ask(MapperInfo, "GET", self.path)

    def erase(self) -> None:
        self._api.send("DELETE", self.path)

    def features(
        self,
        faces: Set,
        *,
        crop: Crop | None = None,
        known: Known | None = None,
        everyone: bool = False,
    ) -> Features:
        """`Client.features` with this mapper."""
        return map_faces(self._api, faces, crop, known, everyone, mapper=self.name)

    def render(self, face: Set, *, crop: Crop | None = None, known: Known | None = None) -> bytes:
        """A PNG of the face at every value of each nuisance."""
        path = f"{self.path}/render"
        return self._api.send("POST", path, params=_viewing(crop, known), **body(files=face))


def map_faces(
    api: Transport,
    faces: Set,
    crop: Crop | None,
    known: Known | None,
    everyone: bool,
    **names: str | None,
) -> Features:
    params = {**names, "everyone": everyone or None, **_viewing(crop, known)}
    return api.ask(Features, "POST", "/v1/features", params=params, **body(files=faces))


def _by_name(
    images: AnyPath | Mapping[str, Item], labels: AnyPath | bytes | None
) -> list[tuple[str | None, Item]]:
    if isinstance(images, Mapping):
        return list(images.items())
    if not (root := Path(images)).is_dir():
        return [(None, root)]
    labels_file = Path(labels) if isinstance(labels, str | os.PathLike) else None
    return [
        (upload_name(path.relative_to(root)), path)
        for path in files_in(root)
        if not (labels_file and path.samefile(labels_file))
    ]


def _viewing(crop: Crop | None, known: Known | None) -> dict[str, Any]:
    return {"crop": crop, "known": [f"{name}={value}" for name, value in (known or {}).items()]}
