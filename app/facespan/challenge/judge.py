"""Follows a head from frame to frame, and says when a step is done or the challenge has failed.

A frame counts if it is linked: small changes of pose and scene lead to it from the first frontal
frame, and it shows the same person. Any other frame earns nothing, and a few of them are forgiven.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from facespan.challenge import fingerprints
from facespan.challenge.frames import Frame
from facespan.challenge.poses import Pose
from facespan.challenge.state import Challenge, View, as_set
from facespan.decisions.screening import same_person
from facespan.decisions.statistics import ScoreStatistics
from facespan.liveness import motion
from facespan.media.picture import Pixels
from facespan.models.chip import from_file, to_jpeg
from facespan.schemas.challenge import Failure, Hint
from facespan.subspace.basis import SampleSet

SIDES = {"front": 0, "left": 1, "right": -1}
# Angles are degrees of `yaw`. A head that faces the camera measures less than the first, and one
# that is turned by 45 degrees measures more than the second.
FRONTAL, TURNED = 18, 31
# Views are this far apart. Beyond PROFILE, a face says too little about who it is.
VIEW_SPACING, PROFILE = 12, 55
# A head deforms by more than this between two views, in pixels of a chip.
SOLID_DEFORMATION = 0.11
# What is forgiven: sudden moves, frames that may show someone else, a camera that stalls, and a
# still head whose landmarks slip.
MAX_JUMPS, MAX_STRANGERS, MAX_REPEATS, MAX_FLAT_VIEWS = 3, 4, 40, 1
# Each jump after the first takes so many different frames to make up for it.
FRAMES_A_JUMP = 10
TURN_SECONDS = 20
# Bounds the work for a client that sends frames as fast as it can.
MAX_FRAMES = 1000
VIEW_JPEG_QUALITY = 95


def advance(
    statistics: ScoreStatistics, challenge: Challenge, frames: Iterable[Frame | Hint], now: float
) -> Challenge:
    """After the frames of one call. A hint stands for a frame that cannot be judged.

    They can complete only the step that their sender has been told. Once the challenge is over, no
    further frame is taken from `frames`.
    """
    if challenge.is_over:
        return challenge
    if challenge.deadline is not None and now > challenge.deadline:
        return replace(challenge, cause="too_slow", hint=None)
    asked = challenge.step
    for frame in frames:
        challenge = replace(challenge, frames=challenge.frames + 1)
        if isinstance(frame, Frame):
            challenge = _follow(statistics, challenge, frame)
        else:
            challenge = replace(challenge, hint=frame)
        if cause := _failure(challenge):
            return replace(challenge, cause=cause, hint=None)
        if isinstance(frame, Frame) and challenge.step == asked and _is_done(challenge):
            steps, deadline = challenge.steps[1:], now + TURN_SECONDS
            challenge = replace(challenge, steps=steps, deadline=deadline, hint=None)
        if challenge.is_over:
            break
    return challenge


def _follow(statistics: ScoreStatistics, before: Challenge, frame: Frame) -> Challenge:
    pose, views = Pose.of(frame.face), before.views
    is_profile, has_jumped, is_stranger = abs(pose.yaw) >= PROFILE, False, False
    if views and before.last:
        has_jumped = not pose.follows(before.last)
        is_linked = (before.is_linked and not has_jumped) or pose.resembles(views[0].pose)
        is_stranger = not (is_profile or _is_same_person(statistics, views, frame))
    else:
        is_linked = abs(pose.yaw) < FRONTAL
    checksum = zlib.crc32(frame.face.chip.tobytes())
    after = replace(
        before,
        last=pose,
        is_linked=is_linked and not is_stranger,
        checksum=checksum,
        repeats=before.repeats + 1 if checksum == before.checksum else 0,
        jumps=before.jumps + has_jumped,
        strangers=before.strangers + is_stranger,
    )
    if after.is_linked:
        after = replace(after, fingerprints=fingerprints.added(after.fingerprints, frame.face.chip))
        if not is_profile and all(abs(pose.yaw - v.pose.yaw) >= VIEW_SPACING for v in views):
            after = replace(after, views=(*views, _view(frame, pose, views)))
    return replace(after, hint="slower" if has_jumped else _hint(before, after))


def _is_same_person(statistics: ScoreStatistics, views: Sequence[View], frame: Frame) -> bool:
    face = SampleSet(frame.vector[None], np.zeros(1, np.intp), np.array([frame.quality]))
    return bool(same_person(statistics, as_set(views), face).item())


def _view(frame: Frame, pose: Pose, earlier: Sequence[View]) -> View:
    chip = frame.face.chip
    return View(
        pose,
        to_jpeg(chip, VIEW_JPEG_QUALITY),
        frame.vector.astype("<f4").tobytes(),
        frame.quality,
        frame.looks_printed,
        is_flat=_is_warp_of(earlier, chip, pose.yaw),
        is_mirrored=_is_warp_of(earlier, chip[:, ::-1], -pose.yaw),
    )


def _is_warp_of(views: Sequence[View], chip: Pixels, angle: float) -> bool:
    """Whether a smooth warp makes this chip of the view that is nearest to its angle."""
    nearest = min(views, key=lambda view: abs(view.pose.yaw - angle), default=None)
    return bool(nearest and motion.deformation(from_file(nearest.jpeg), chip) < SOLID_DEFORMATION)


def _progress(challenge: Challenge) -> float:
    """How far the head is turned towards the side that is asked for."""
    return SIDES[challenge.steps[0]] * challenge.last.yaw if challenge.last else 0


def _is_done(challenge: Challenge) -> bool:
    """A turn must also have been seen on its way, among frames that mostly follow each other."""
    side, progress, margin = SIDES[challenge.steps[0]], _progress(challenge), VIEW_SPACING / 2
    was_on_the_way = any(margin <= side * v.pose.yaw <= progress - margin for v in challenge.views)
    is_smooth = challenge.jumps <= 1 + fingerprints.count(challenge.fingerprints) // FRAMES_A_JUMP
    has_turned = progress >= TURNED and was_on_the_way and is_smooth
    return challenge.is_linked and (has_turned or not side)


def _hint(before: Challenge, after: Challenge) -> Hint | None:
    if not after.is_linked:
        return "face_camera"
    if _progress(after) < min(_progress(before), -FRONTAL):
        return "other_way"
    return "turn_further" if _progress(after) > 0 else None


def _failure(challenge: Challenge) -> Failure | None:
    views = challenge.views
    failures: dict[Failure, bool] = {
        "several_people": challenge.strangers > MAX_STRANGERS,
        "not_continuous": challenge.jumps > MAX_JUMPS,
        "not_live": challenge.repeats > MAX_REPEATS
        or any(view.is_mirrored for view in views)
        or sum(view.is_flat for view in views) > MAX_FLAT_VIEWS
        or sum(view.looks_printed for view in views) > max(len(views) / 2, 1),
        "too_slow": challenge.frames > MAX_FRAMES,
    }
    return next((cause for cause, applies in failures.items() if applies), None)
