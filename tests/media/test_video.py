"""A clip is a set."""

import io
import socket
import sys
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from facespan import errors
from testkit.drills.usage import spending
from testkit.files import BACKDROP, centre, clip, frames_of, saved
from testkit.live import Server, new_gallery
from tests.conftest import require


@pytest.fixture(scope="module")
def clips(data, models):
    return sorted((data / "video").glob("grid_*.mpg"))


@pytest.fixture(scope="module")
def speakers(clips):
    """Ten frames of each clip."""
    return {path.stem: frames_of(path)[::8] for path in clips}


@pytest.fixture(scope="module")
def name(clips):
    return clips[0].stem


@pytest.fixture(scope="module")
def frames(speakers, name):
    return speakers[name]


@pytest.fixture(scope="module")
def empty(frames):
    return Image.new("RGB", frames[0].size, BACKDROP)


@pytest.fixture(scope="module")
def gallery(sqlite_client, speakers):
    gallery = new_gallery(sqlite_client)
    for name, frames in list(speakers.items())[:4]:
        gallery.enroll(name, saved(frames[0]))
    return gallery


def test_each_speaker_is_named_from_one_frame(sqlite_client, clips, speakers):
    gallery = new_gallery(sqlite_client)
    for name, frames in speakers.items():
        gallery.enroll(name, saved(frames[0]))
    assert [gallery.identify(path).subject for path in clips] == list(speakers)


def test_a_speaker_who_is_not_enrolled_is_unknown(gallery, clips):
    assert [gallery.identify(path).decision for path in clips[4:]] == ["unknown"] * 2


@pytest.mark.parametrize("space", ["embedding", "pixels"])
def test_a_clip_is_enrolled_as_a_few_of_its_frames(sqlite_client, clips, space):
    gallery = new_gallery(sqlite_client, space=space)
    assert 4 <= gallery.enroll("a", clips[0]).samples <= 8
    assert gallery.enroll("a", clips[0]).inputs[0].status == "duplicate"


def test_an_aligned_clip_is_taken_whole(sqlite_client, clips):
    gallery = new_gallery(sqlite_client, space="pixels", crop="aligned")
    assert 12 <= gallery.enroll("a", clips[0]).samples <= 16


@pytest.mark.parametrize(
    ("format", "codec", "live"),
    [
        ("mp4", "libx264", False),
        ("mov", "mpeg4", False),
        ("webm", "libvpx", False),
        ("webm", "libvpx", True),
        ("matroska", "libx264", False),
        ("avi", "mjpeg", False),
        ("avi", "libx264", False),
        ("mpeg", "mpeg2video", False),
        ("mpegts", "libx264", False),
        ("mpeg1video", "mpeg1video", False),
        ("flv", "flv", False),
        ("asf", "wmv2", False),
        ("h264", "libx264", False),
        ("hevc", "libx265", False),
        ("mjpeg", "mjpeg", False),
        ("mpjpeg", "mjpeg", False),
    ],
)
def test_each_container_is_read(gallery, name, frames, empty, format, codec, live):
    video = clip([empty] * 25 + frames * 2, format, codec, rate=25, live=live)
    answer = gallery.identify(video)
    assert answer.subject == name
    assert answer.inputs[0].faces >= 4
    (person,) = gallery.identify_all(video).people
    assert all(0.95 <= each.time <= 1.9 for each in person.sightings)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotation_metadata_is_obeyed(gallery, name, frames, degrees):
    frames = [frame.crop((60, 0, 360, 288)) for frame in frames]
    (upright,) = gallery.identify_all(clip(frames)).people
    stored = [frame.rotate(-degrees, expand=True) for frame in frames]
    (person,) = gallery.identify_all(clip(stored, "mov", rotation=degrees)).people
    assert person.subject == name
    assert person.candidates[0].angle == pytest.approx(upright.candidates[0].angle, abs=0.1)
    assert person.sightings[0].box == pytest.approx(upright.sightings[0].box, abs=12)
    assert gallery.identify(clip(stored)).subject == name


@pytest.mark.parametrize("format", ["matroska", "mp4", "avi"])
def test_metadata_that_is_not_utf_8_is_no_obstacle(gallery, name, frames, format):
    video = clip(frames, format)
    assert b"Lavf" in video  # The name of the program that wrote it.
    assert gallery.identify(video.replace(b"Lavf", "Café".encode("cp1252"))).subject == name


def test_pixels_that_are_not_square_are_shown_as_a_player_would(gallery, name, frames):
    squeezed = [frame.resize((180, 288)) for frame in frames]
    (person,) = gallery.identify_all(clip(squeezed, stretch=2)).people
    assert person.subject == name
    assert centre(person.sightings[0].box) == pytest.approx((154, 175), abs=12)


def test_a_face_that_appears_late_and_briefly_is_found(gallery, name, frames, empty):
    assert gallery.identify(clip([empty] * 300 + frames[:4] + [empty] * 5)).subject == name


def test_a_distant_face_in_a_large_frame_is_followed(gallery, name, frames):
    empty = Image.new("RGB", (1920, 1080), BACKDROP)
    distant = empty.copy()
    distant.paste(frames[3].resize((90, 72)), (1500, 300))
    (person,) = gallery.identify_all(clip([empty] * 2 + [distant] * 10, rate=5)).people
    assert person.candidates[0].subject == name
    assert centre(person.sightings[0].box) == pytest.approx((1538, 344), abs=8)


def test_a_clip_of_one_frame_is_a_photo(gallery, name, frames):
    assert gallery.identify(clip(frames[:1])).subject == name


def test_a_clip_with_no_face_is_refused(gallery, data):
    for call in (gallery.identify, gallery.identify_all):
        with pytest.raises(errors.NothingUsable, match="No face") as refusal:
            call(data / "video/no_face.mp4")
        assert refusal.value.status == 422


def test_each_passer_by_whose_face_shows_is_one_entry(gallery, data):
    """Of six people, three show a profile as they leave. The times are model-labelled."""
    people = gallery.identify_all(data / "video/walk_past.mp4").people
    assert [each.sightings[-1].time for each in people] == pytest.approx([69, 85.5, 135], abs=1)
    assert {each.decision for each in people} == {"unknown"}


def test_speakers_who_follow_each_other_in_one_place_are_told_apart(gallery, speakers, clips):
    a, b, c = list(speakers)[:3]
    video = clip(speakers[a] + speakers[b] + speakers[c][:3] + speakers[a])
    people = gallery.identify_all(video).people
    assert [each.subject for each in people] == [a, b, c]
    assert [each.sightings[0].time for each in people] == pytest.approx([0.3, 1.3, 2.1], abs=0.35)

    joined = gallery.identify_all(clips[0].read_bytes() + clips[1].read_bytes()).people
    assert [each.subject for each in joined] == [a, b]


def test_two_people_side_by_side_are_a_group_photo(sqlite_client, gallery, speakers):
    a, b = list(speakers)[:2]
    pairs = zip(speakers[a], speakers[b], strict=True)
    video = clip([Image.fromarray(np.hstack(pair)) for pair in pairs])
    assert {each.subject for each in gallery.identify_all(video).people} == {a, b}
    with pytest.raises(errors.NothingUsable, match="stands out"):
        new_gallery(sqlite_client).enroll("who", video)
    answer = gallery.identify([video, saved(speakers[b][5])])
    assert (answer.subject, answer.inputs[0].status) == (b, "used")


def silence():
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("aac", 8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 1024), np.float32), "fltp", "mono")
        frame.sample_rate = 8000
        container.mux([*stream.encode(frame), *stream.encode()])
    return file.getvalue()


def test_bad_clips_leave_the_rest_of_the_set_in_use(gallery, name, frames, clips):
    whole = clip(frames)
    bad = [
        whole[: len(whole) // 2],
        whole.replace(b"avc1", b"zzzz"),
        b"\x1a\x45\xdf\xa3" + bytes(1000),
        silence(),
        b"A letter, which FFmpeg could draw as text art.\n" * 100,
    ]
    answer = gallery.identify([*bad, clips[0].read_bytes()[:150_001]])
    assert answer.subject == name
    assert [each.status for each in answer.inputs] == ["unreadable"] * len(bad) + ["used"]


def test_the_answer_says_what_part_of_a_clip_was_not_read(gallery, facespan, frames, empty):
    whole = clip(frames * 6, "matroska", g="5")
    (facespan.folder / "cut.mkv").write_bytes(cut := whole[: len(whole) // 2])
    faceless = clip([empty] * 200, "matroska", g="5")
    files = [whole, faceless[: len(faceless) // 2]]
    complete, without_face = gallery.identify(files).inputs
    assert complete.detail is None
    assert without_face.detail.startswith("No face was found. The video's pictures end at")
    (partial,) = gallery.identify(cut).inputs
    assert (partial.status, "of the 6.0 s" in partial.detail) == ("used", True)
    assert (
        f"cut.mkv: {partial.detail}" in facespan("identify", "cut.mkv", "-g", gallery.name).stderr
    )


def test_a_file_that_names_other_files_or_addresses_is_refused(gallery, frames, tmp_path):
    (private := tmp_path / "private.ts").write_bytes(clip(frames, "mpegts"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        files = [f"v=0\nc=IN IP4 127.0.0.1\nm=video {port} RTP/AVP 33\n"]
        for target in private, f"http://127.0.0.1:{port}/private.ts":
            files.append(f"ffconcat version 1.0\nfile '{target}'\n")
            files.append(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{target}\n#EXT-X-ENDLIST")
        with pytest.raises(errors.NothingUsable) as refusal:
            gallery.identify([file.encode() for file in files])
        assert {each["status"] for each in refusal.value.extra["inputs"]} == {"unreadable"}
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    ("format", "codec"),
    [("h264", "libx264"), ("hevc", "libx265"), ("mpegts", "libx264"), ("mjpeg", "mjpeg")],
)
def test_an_export_may_start_in_the_middle_of_a_frame(gallery, name, frames, format, codec):
    video = clip(frames * 3, format, codec, g="10")
    assert gallery.identify(video[len(video) // 7 :]).subject == name


def test_a_time_lapse_counts_by_its_frames_not_by_its_clock(gallery, name, frames):
    assert gallery.identify(clip(frames, rate=Fraction(1, 70))).subject == name


@pytest.mark.parametrize(("format", "codec"), [("mp4", "libx264"), ("webm", "libvpx")])
def test_a_clip_over_ten_minutes_is_refused(gallery, frames, format, codec):
    tiny = frames[0].resize((32, 32))
    video = clip([tiny] * 610, format, codec, rate=1, live=format == "webm")
    with pytest.raises(errors.TooLarge, match="FACESPAN_MAX_VIDEO_SECONDS"):
        gallery.identify(video)


def test_pixel_limits_hold_and_ten_minutes_take_little_memory(tmp_path, models, frames, empty):
    require(sys.platform == "linux", "Linux, to read a peak of memory")
    limits = {"max_image_megapixels": 0.2, "max_request_megapixels": 400}
    with Server(tmp_path, models=models, **limits) as server:
        gallery = server.client.gallery()
        with pytest.raises(errors.TooLarge, match="FACESPAN_MAX_IMAGE_MEGAPIXELS"):
            gallery.identify(clip([frames[0].resize((640, 480))]))

        gallery.enroll("a", clip(frames))
        long = clip([empty] * 2400 + [frames[0]] * 600, rate=5, preset="ultrafast")
        with spending(server) as spent:
            assert gallery.identify(long).subject == "a"
        assert spent["peak_rise_mb"] < 100  # The frames come to 930 MB.

        with pytest.raises(errors.TooLarge, match="FACESPAN_MAX_REQUEST_MEGAPIXELS"):
            gallery.identify([long, long])
