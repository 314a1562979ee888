"""Follow faces through a stream of frames, and keep the best of each appearance."""

import math
from collections.abc import Sequence
from itertools import count, product

from facespan.detection import faces
from facespan.detection.boxes import Box, FaceBox
from facespan.detection.faces import DETAILED_SIZE, Face, FaceFinder
from facespan.detection.scene import SceneDetector
from facespan.detection.selection import Signature
from facespan.detection.stills import Stills
from facespan.detection.tracks import IdentityCheck, Observation, OpenTrack, Track
from facespan.media.picture import ROUNDING_SECONDS, Picture

__all__ = ["MAX_GAP", "MAX_PAUSE", "STEP", "IdentityCheck", "Track", "Tracker"]

# Seconds between searches. A passer-by's face shows for about half a second.
STEP = 0.2
# A track ends when its face has not been found for this many seconds; sooner if it is unconfirmed.
MAX_GAP, MAX_UNCONFIRMED_GAP = 2.0, 0.5
# At a low frame rate a track goes on from frame to frame, unless they are this many seconds apart.
MAX_PAUSE = 10.0
# A frame that lasts longer than this many seconds is enough to confirm a clear face.
LONG_FRAME = 0.3


class Tracker:
    """For one stream, on one thread. Its memory does not grow with the stream's length.

    Without an `identity` check, any abrupt change in a face starts a new track. Unless `everyone`
    is wanted, small faces behind a large one are not searched for. With `crop_side`, each face has
    a `crop`. The boxes to `ignore` are not searched, and a face whose centre is in one is not seen.
    With a `fixed_camera`, a face that never moves is one track, however often it is hidden.
    """

    def __init__(
        self,
        finder: FaceFinder,
        identity: IdentityCheck | None = None,
        *,
        everyone: bool = True,
        step: float = STEP,
        crop_side: int | None = None,
        ignore: Sequence[Box] = (),
        fixed_camera: bool = False,
    ) -> None:
        self._finder, self._identity, self._everyone = finder, identity, everyone
        self._step, self._crop_side, self._ignore = step, crop_side, ignore
        self._stills = Stills() if fixed_camera else None
        self._ids = count(1)
        self._scene: SceneDetector | None = None
        self._tracks: list[OpenTrack] = []
        self._last_time = -math.inf
        self.next_time = -math.inf
        """`update` ignores frames before this time."""

    @property
    def in_view_since(self) -> float | None:
        """When the newest of the faces in the last searched frame appeared."""
        return max((track.start for track in self._visible()), default=None)

    def update(self, time: float, picture: Picture) -> list[Track]:
        """The tracks that are new, have better faces than before, or have just ended."""
        if time < self.next_time:
            return []
        if time - self._last_time > LONG_FRAME:
            self._count_last_frame_again()
        reports = self._close([track for track in self._tracks if self._is_lost(track, time)])
        if self._scene is None or self._scene.size != picture.size:
            self._scene = SceneDetector(
                self._finder.detector, picture.size, self._ignore, everyone=self._everyone
            )
        self._assign(time, picture, self._scene.detect(picture))
        self._last_time = self.next_time = time
        visible = self._visible()
        for track in visible:
            track.note_companions(visible)
            if self._stills:
                self._stills.observe(picture, track)
            if track.is_confirmed and track.has_new_faces:
                reports.append(track.report(ended=False))
        # While something may be a face but is not yet known to be, the rate is doubled.
        in_doubt = self._scene.near_misses or not all(track.is_confirmed for track in visible)
        if step := self._step / 2 if in_doubt else self._step:
            self.next_time = ((time + ROUNDING_SECONDS) // step + 1) * step - ROUNDING_SECONDS
        return reports

    def finish(self) -> list[Track]:
        """End all tracks. The tracker can then take another stream, whose clock may start anew."""
        self._count_last_frame_again()
        self._scene, self._last_time, self.next_time = None, -math.inf, -math.inf
        return self._close(self._tracks)

    def _count_last_frame_again(self) -> None:
        """No frame came soon after it that could have confirmed its faces."""
        for track in self._visible():
            track.count_again()

    def _visible(self) -> list[OpenTrack]:
        return [track for track in self._tracks if track.end == self._last_time]

    def _is_lost(self, track: OpenTrack, time: float) -> bool:
        if track.end == self._last_time:
            return time - track.end > MAX_PAUSE
        return time - track.end > (MAX_GAP if track.is_confirmed else MAX_UNCONFIRMED_GAP)

    def _close(self, tracks: list[OpenTrack]) -> list[Track]:
        self._tracks = [track for track in self._tracks if track not in tracks]
        if self._stills:
            for track in tracks:
                self._stills.close(track)
        return [track.report(ended=True) for track in tracks if track.is_confirmed]

    def _assign(self, time: float, picture: Picture, boxes: list[FaceBox]) -> None:
        """Give each face to a track: by identity, else by its place alone, else to a new one."""
        free, unassigned = set(self._tracks), []
        by_box = {track.box: track for track in self._tracks}
        for box in boxes:
            if (unmoved := by_box.get(box)) and not unmoved.wants_repeats:
                unmoved.stay(time)
                free.remove(unmoved)
            elif self._stills and self._stills.remembers(picture, box):
                continue
            elif not (seen := self._observe(time, picture, box)).signature.is_flat:
                unassigned.append(seen)
        # Confirmed tracks choose first, those in view before those that were missed, and among
        # them the nearest pairs.
        pairs = sorted(
            product(self._tracks, unassigned),
            key=lambda pair: (
                not pair[0].is_confirmed,
                -pair[0].end,
                pair[0].distance(pair[1].box),
            ),
        )
        for by_identity, (track, seen) in product((True, False), pairs):
            if track not in free or seen not in unassigned:
                continue
            gap = track.end != self._last_time
            if by_identity and track.matches(seen, self._identity, gap=gap):
                track.extend(seen)
            elif not by_identity and track.may_be_turned_away(seen, gap=gap):
                track.move(seen)
            else:
                continue
            free.remove(track)
            unassigned.remove(seen)
        self._tracks += [OpenTrack(next(self._ids), seen) for seen in unassigned]

    def _observe(self, time: float, picture: Picture, box: FaceBox) -> Observation:
        def align() -> Face:
            detailed = picture.with_detail(DETAILED_SIZE / box.size)
            return self._finder.align(detailed, box, self._crop_side)

        return Observation(time, box, Signature.of(faces.chip(picture, box), box), align)
