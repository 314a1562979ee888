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
from facespan.subspace.basis import SampleSet

# In units of the model's `same_image_angle`: how far a photo's vector moves when the photo is
# encoded again, and when it is also mirrored.
ENCODED_AGAIN, MIRRORED = 2.5, 4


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
        Sample(index, index, chip=from_file(view.jpeg), vector=vector, quality=view.quality)
        for index, (view, vector) in enumerate(rows)
    )
    return [InputFaces(sample.index, None, [sample], found=1) for sample in samples]


def is_replayed(
    space: Space, challenge: Challenge, earlier: Iterable[bytes], enrolled: SampleSet | None
) -> bool:
    """Whether the views are enrolled photos, or among the fingerprints of `earlier` sessions."""
    if replays.were_seen(challenge.views, b"".join(earlier)):
        return True
    if enrolled is None or not len(enrolled.vectors) or space.encoder is None:
        return False
    angle = replays.angle_to_enrolled(as_set(challenge.views).vectors, enrolled.vectors)
    if ENCODED_AGAIN < angle / space.same_image_angle < MIRRORED:
        chips = (
            from_file(view.jpeg)[:, ::-1].copy() for view in replays.spread(challenge.views, 3)
        )
        encodings = space.encoder.encode([Picture.of(chip) for chip in chips])
        vectors = np.array([each.vector for each in encodings if each])
        angle = replays.angle_to_enrolled(vectors, enrolled.vectors)
    return angle / space.same_image_angle <= ENCODED_AGAIN
