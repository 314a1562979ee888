"""A few good, varied faces from a video."""

from dataclasses import replace

from facespan.settings import Limits
from facespan.vision import video
from facespan.vision.decode import PixelBudget
from facespan.vision.faces import Face, FaceFinder
from facespan.vision.picture import Picture


def sight(
    data: bytes, limits: Limits, budget: PixelBudget, finder: FaceFinder, *, everyone: bool = False
) -> list[Face]:
    return [
        replace(face, time=time)
        for time, frame in spread(data, limits, budget)
        for face in finder.find(frame, everyone=everyone)[: None if everyone else 1]
    ]


def spread(data: bytes, limits: Limits, budget: PixelBudget) -> list[tuple[float, Picture]]:
    kept: list[tuple[float, Picture]] = []
    step = 0.4
    for time, frame in video.frames(data, limits, budget):
        if not kept or time >= kept[-1][0] + step:
            kept.append((time, Picture.of(frame.to_ndarray(format="rgb24"))))
        if len(kept) > 16:
            kept, step = kept[::2], 2 * step
    return kept
