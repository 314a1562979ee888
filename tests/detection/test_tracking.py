"""Each appearance of a person in a stream is one track."""

import io
import re
from dataclasses import replace
from itertools import islice, permutations

import av
import cv2
import numpy as np
import pytest

from facespan.detection.faces import FaceFinder, cut_out
from facespan.detection.tracking import IdentityCheck, Tracker
from facespan.media.frames import FrameConverter
from facespan.media.picture import Picture
from facespan.models.cards import default_card
from facespan.models.embedder import Embedder
from facespan.models.files import ModelFiles
from testkit.datasets import grid_clips, webcam_clips
from testkit.files import BACKDROP, frames_of, opened
from testkit.tracking import in_place_of, on_a_wall, tracks_of

RATE = 10
EMPTY = np.full((360, 640, 3), BACKDROP, np.uint8)


@pytest.fixture(scope="module")
def finder(models):
    return FaceFinder(ModelFiles(models))


@pytest.fixture(scope="module")
def identity(models):
    embedder = Embedder(default_card(), ModelFiles(models))
    return IdentityCheck(lambda face: embedder.embed([face.chip])[0][0], 0.3)


@pytest.fixture(scope="module")
def track(finder, identity):
    def run(frames, **options):
        return tracks_of(Tracker(finder, identity, **options), frames, RATE)

    return run


@pytest.fixture(scope="module")
def speakers(data):
    """A second of each of three people's heads, against the same wall."""
    paths = sorted((data / "video").glob("grid_*.mpg"))[:3]
    return [[np.asarray(frame)[:, 50:290] for frame in frames_of(path)[::8]] for path in paths]


def placed(*heads):
    frame = EMPTY.copy()
    for head, x in heads:
        frame[40 : 40 + len(head), x : x + head.shape[1]] = head
    return frame


def alone(heads):
    return [placed((head, 200)) for head in heads]


def spans(tracks):
    return [time for each in tracks for time in (each.start, each.end)]


def test_a_short_gap_continues_a_track_and_a_long_one_ends_it(track, speakers):
    visit = alone(speakers[0])
    tracks = track([EMPTY] * 10 + visit + [EMPTY] * 10 + visit + [EMPTY] * 40 + visit)
    assert spans(tracks) == pytest.approx([1, 3.9, 8, 8.9], abs=0.21)
    assert [len(each.faces) for each in tracks] == [8, 6]
    assert all(face.track.id == each.id for each in tracks for face in each.faces)


@pytest.mark.parametrize("gap", [0, 5])
def test_a_stranger_in_the_same_place_gets_a_track_of_their_own(track, speakers, gap):
    tracks = track([frame for heads in speakers for frame in alone(heads) + [EMPTY] * gap])
    starts = np.arange(3) * (1 + gap / RATE)
    assert spans(tracks) == pytest.approx([t for s in starts for t in (s, s + 0.9)], abs=0.21)


def test_people_before_one_webcam_are_told_apart(track, data):
    clips = [min(person.iterdir()) for person in sorted((data / "webcam/live").iterdir())]
    tracks = track([np.asarray(f) for clip in clips for f in frames_of(clip)[:10]], everyone=False)
    near = [each for each in tracks if each.faces[0].box[3] > 100]  # Others sit in the background.
    expected = [time for start in range(len(clips)) for time in (start, start + 0.9)]
    assert spans(near) == pytest.approx(expected, abs=0.21)


def test_a_head_that_takes_another_s_place_and_holds_still_is_seen(track, finder, data):
    clips = [own[0] for own in webcam_clips(data).values()][:3]
    sitters = [[np.asarray(frame) for frame in frames_of(clip)[:20]] for clip in clips]
    for first, second in permutations(sitters, 2):
        there, own = (finder.find(Picture.of(frame))[0] for frame in (first[-1], second[0]))
        tracks = track(first + in_place_of(first[-1], there, second[:1], own) * 20, everyone=False)
        near = [each for each in tracks if each.faces[0].box[3] > 100]
        assert [{face.time < 2 for face in each.faces} for each in near] == [{True}, {False}]


def test_the_track_of_someone_who_left_a_crowd_passes_to_no_one_else(track, data):
    """Everyone in the clip walks towards the camera, so a face that shrinks is another person's."""
    with av.open(data / "video/portal.mp4") as container:
        frames = islice(container.decode(video=0), 240, 480, 3)
        tracks = track(frame.to_ndarray(format="rgb24") for frame in frames)
    assert len(tracks) >= 10
    for each in tracks:
        heights = [face.box[3] for face in each.faces if face.cut_off == 0]
        assert (heights >= 0.65 * np.maximum.accumulate(heights)).all()


def test_a_head_is_followed_from_one_profile_to_the_other(track, data):
    pattern = re.compile(r"person\d\d1\d\d\+0([+-]\d+)")
    for person in sorted((data / "pointing04").iterdir())[:3]:
        pans = {int(m[1]): path for path in person.iterdir() if (m := pattern.match(path.name))}
        frames = [np.asarray(opened(pans[pan])) for pan in sorted(pans) for _ in range(2)]
        assert spans(track(frames)) == pytest.approx([0, 2.5], abs=0.41)


def test_two_people_who_cross_keep_their_tracks(track, speakers, identity):
    steps = zip(speakers[0] * 2, speakers[1] * 2, range(0, 400, 20), strict=True)
    tracks = track([placed((behind, x), (front, 400 - x)) for behind, front, x in steps])
    assert spans(tracks) == pytest.approx([0, 1.9] * 2, abs=0.21)
    for each in tracks:
        travel = np.diff([face.box[0] for face in each.faces])
        assert (travel > 0).all() or (travel < 0).all()


def test_someone_who_stands_still_stays_in_view(track, speakers):
    (only,) = track([EMPTY] * 5 + alone(speakers[0][:1]) * 600, crop_side=200)
    assert (only.end, len(only.faces)) == (pytest.approx(60.4), 8)
    face = only.faces[0]
    assert face.context.shape == (80, 80, 3)
    assert max(face.crop.shape) == 200
    assert face.cut_off == 0


def test_a_picture_that_people_walk_in_front_of_is_one_track(track, speakers, data):
    frames = list(on_a_wall(speakers[0][0][:240], 130, passes=3))
    assert len(track(frames)) == 4
    assert len(track(frames, fixed_camera=True)) == 1
    recorded = map(np.asarray, frames_of(data / "camera/wall_photo.mp4"))
    assert len(track(recorded, fixed_camera=True)) == 1


def test_someone_who_holds_still_is_seen_again_in_the_same_pose(track, speakers):
    for heads in speakers:
        tracks = track(alone(heads) + [EMPTY] * 30 + alone(heads), fixed_camera=True)
        assert spans(tracks) == pytest.approx([0, 0.9, 4, 4.9], abs=0.11)


def test_someone_who_was_taken_for_a_picture_is_seen_once_they_move(track, speakers):
    frozen = alone(speakers[0][:1]) * 10
    tracks = track(frozen + [EMPTY] * 30 + frozen + alone(speakers[0][5:]), fixed_camera=True)
    assert spans(tracks) == pytest.approx([0, 0.9, 5, 5.4], abs=0.21)


def test_a_face_at_the_edge_tells_how_much_is_cut_off(finder, speakers):
    (whole,) = finder.find(Picture.of(speakers[0][0]))
    x, _, width, _ = whole.box
    (cut,) = finder.find(Picture.of(np.ascontiguousarray(speakers[0][0][:, x + width // 4 :])))
    assert 0.05 < cut.cut_off < 0.35


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_the_context_of_a_turned_face_is_upright(track, speakers, quarter_turns):
    frames = alone(speakers[0][:1]) * 3
    (upright,) = track(frames)
    (turned,) = track([np.rot90(frame, quarter_turns).copy() for frame in frames], crop_side=400)
    face = turned.faces[0]
    box = face.crop_box
    sides = (box.height, box.width) if quarter_turns % 2 else (box.width, box.height)
    located = replace(box, width=sides[0], height=sides[1], roll=0)
    for context in face.context, cut_out(Picture.of(face.crop), located).context:
        errors = [cv2.absdiff(np.rot90(context, k), upright.faces[0].context) for k in range(4)]
        assert np.mean(errors, axis=(1, 2, 3)).argmin() == 0


def test_small_profiles_in_small_photos_are_found(finder, data):
    photos = sorted((data / "sunglasses").glob("*/left_sad_*"))
    assert len(photos) > 30
    assert all(finder.find(Picture.of(np.asarray(opened(photo)))) for photo in photos)


def test_a_track_ends_when_the_light_goes_out(track, data):
    frames = [np.asarray(frame) for frame in frames_of(grid_clips(data)[-2])[:40:2]]
    assert spans(track(frames + [frames[0] * 0] * 40)) == pytest.approx([0, 1.9], abs=0.21)


def test_a_black_patch_is_no_person(track, speakers):
    random = np.random.default_rng(0)
    frames = []
    for head in speakers[0]:
        patch = random.integers(0, 3, (*random.integers(60, 280, 2), 3), np.uint8)
        frames += [placed((patch, random.integers(300))), EMPTY, placed((head // 100, 200)), EMPTY]
    assert track(frames) == []


def test_one_damaged_frame_adds_no_person(track, speakers):
    frames = alone(speakers[0] * 2)
    frames[6] = frames[6].copy()
    frames[6][150:215, 230:380] = 0
    frames[12] = alone(speakers[1])[0]
    assert spans(track(frames)) == pytest.approx([0, 1.9], abs=0.21)


def test_a_noisy_empty_scene_is_converted_and_searched_only_once(finder, monkeypatch):
    random, container = np.random.default_rng(0), av.open(io.BytesIO(), "w", format="null")
    converter, tracker = FrameConverter(container.add_stream("rawvideo")), Tracker(finder)
    room = cv2.resize(random.uniform(40, 200, (20, 20)), (1280, 1080))
    for index in range(20):
        noisy = (room + random.normal(0, 10, room.shape)).clip(0, 255).astype(np.uint8)
        picture = converter.picture(av.VideoFrame.from_ndarray(noisy, "yuv420p"))
        assert tracker.update(index / 5, picture) == []
        monkeypatch.setattr(Picture, "pixels", property(lambda _: pytest.fail("It was converted.")))


def test_an_ignored_part_shows_no_face_and_is_not_searched(track, finder, speakers, monkeypatch):
    television = (0, 40, 240, 288)
    frames = [placed((shown, 0), (real, 380)) for shown, real in zip(*speakers[:2], strict=True)]
    assert len(track(frames)) == 2
    (only,) = track(frames, ignore=[television, (5000, 0, 10, 10)])
    assert only.faces[0].box[0] > 380
    assert track(frames, ignore=[(0, 0, 640, 360)]) == []

    tracker = Tracker(finder, ignore=[television])
    for time, shown in enumerate(head for heads in speakers for head in heads):
        assert tracker.update(time, Picture.of(placed((shown, 0)))) == []
        monkeypatch.setattr(
            finder.detector.network, "detect", lambda _: pytest.fail("It was searched.")
        )
