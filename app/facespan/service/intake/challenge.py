"""From a capture session's uploads to its challenge, and from there to a set of faces."""

from collections.abc import Iterable, Sequence

import numpy as np

from facespan.challenge import replays
from facespan.challenge.frames import Frame, fault
from facespan.challenge.judge import advance
from facespan.challenge.state import Challenge, as_set
from facespan.errors import Invalid
from facespan.liveness import appearance
from facespan.media.decoder import Decoder
from facespan.media.picture import Picture
from facespan.models.chip import from_file
from facespan.schemas.challenge import Hint
from facespan.service.intake.inputs import InputFaces, Sample, Upload
from facespan.service.intake.path import Intake
from facespan.service.metrics import stage
from facespan.spaces.space import Space
from facespan.store.samples import Samples

# The name of a sample that a session enrolled, in place of a file's.
CAPTURED = "capture session"
# A copy of an enrolled photo lies within so many times the model's `same_image_angle`.
COPY_TOLERANCE = 5.4
# A mirrored copy lies within so many tolerances. Only then are a few views mirrored and embedded.
MIRRORED_DISTANCE, MIRRORED_VIEWS = 1.5, 3


def judge_frames(
    intake: Intake, challenge: Challenge, uploads: Sequence[Upload], now: float
) -> Challenge:
    if (statistics := intake.space.statistics) is None:
        raise Invalid("A capture session needs a gallery in the space `embedding`.")
    decoder = Decoder(intake.service.settings, intake.service.memory)

    def read(upload: Upload) -> Frame | Hint:
        with decoder.picture(upload.read()) as picture:
            return observe(intake, picture)

    return advance(statistics, challenge, map(read, uploads), now)


def observe(intake: Intake, picture: Picture) -> Frame | Hint:
    spaces, encoder = intake.service.spaces, intake.space.encoder
    with stage("detect"):
        faces = spaces.finder.find(picture)
    if hint := fault(picture, faces):
        return hint
    with stage("encode"):
        encoding = encoder.encode(faces[:1])[0] if encoder else None
    if encoding is None:
        return "no_face"
    with stage("liveness"):
        verdict = appearance.verdict(faces[:1], [spaces.liveness.log_odds(faces[0].context)])
    return Frame(faces[0], encoding.vector, encoding.quality, verdict == "spoof")


def faces_of(challenge: Challenge) -> list[InputFaces]:
    """The views, as `Intake.choose` would give them."""
    rows = zip(challenge.views, as_set(challenge.views).vectors, strict=True)
    samples = (
        Sample(
            index, index, CAPTURED, chip=from_file(view.jpeg), vector=vector, quality=view.quality
        )
        for index, (view, vector) in enumerate(rows)
    )
    return [InputFaces(sample.index, CAPTURED, [sample], found=1) for sample in samples]


def is_replayed(
    space: Space, challenge: Challenge, earlier: Iterable[bytes], enrolled: Samples, since: float
) -> bool:
    """Whether the views are among the fingerprints of `earlier` sessions, or enrolled photos.

    What sessions have enrolled `since` that time is left to their fingerprints, which tell a copy
    from a repeated pose better than vectors do.
    """
    if replays.were_seen(challenge.views, b"".join(earlier)):
        return True
    is_photo = [each.name != CAPTURED or each.added_at < since for each in enrolled.details]
    if not any(is_photo) or space.encoder is None:
        return False
    photos, tolerance = enrolled.vectors[is_photo], COPY_TOLERANCE * space.same_image_angle
    distance = replays.distance(as_set(challenge.views).vectors, photos)
    if 1 < distance / tolerance < MIRRORED_DISTANCE:
        views = replays.spread(challenge.views, MIRRORED_VIEWS)
        mirrored = [Picture.of(from_file(view.jpeg)[:, ::-1].copy()) for view in views]
        vectors = np.array([each.vector for each in space.encoder.encode(mirrored) if each])
        distance = replays.distance(vectors, photos)
    return distance <= tolerance
