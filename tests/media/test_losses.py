"""A clip is read whole, or it says what was not read."""

import io

import av
import numpy as np
import pytest
from PIL import Image

from facespan.errors import Unreadable
from facespan.media.decoder import Decoder
from facespan.settings import Limits
from testkit.files import clip

NOISE = [
    Image.fromarray(each)
    for each in np.random.default_rng(0).integers(0, 256, (60, 48, 64, 3), np.uint8)
]


def read(data):
    """The sizes of the frames, and the loss."""
    with Decoder(Limits()).open(data) as video:
        return [picture.size for _, picture in video.frames()], video.loss


def repacked(clips, format, tracks=1):
    """The packets of these clips one after another, at ten a second."""
    file, count = io.BytesIO(), 0
    with av.open(file, "w", format=format) as output:
        for data in clips:
            with av.open(io.BytesIO(data)) as source:
                while len(output.streams) < tracks:
                    output.add_stream_from_template(source.streams.video[0], opaque=True)
                for packet in source.demux():
                    if packet.size:
                        packet.pts = packet.dts = round(count / 10 / packet.time_base)
                        packet.stream, count = output.streams[count % tracks], count + 1
                        output.mux(packet)
    return file.getvalue()


def changing_size(sizes, format, codec):
    parts = "ivf" if format == "webm" else "avi" if codec == "mjpeg" else "mpegts"
    return repacked([clip([Image.new("RGB", size)] * 6, parts, codec) for size in sizes], format)


CODECS = [
    ("mp4", "libx264"),
    ("mpegts", "libx265"),
    ("mpegts", "mpeg2video"),
    ("webm", "libvpx"),
    ("avi", "mjpeg"),
]


@pytest.mark.parametrize(("format", "codec"), CODECS)
def test_frames_that_grow_past_full_hd_are_refused_with_the_place(format, codec):
    video = changing_size([(320, 240), (2560, 1440), (320, 240)], format, codec)
    with pytest.raises(Unreadable, match=r"grow to 2560x1440 at 0\.6 s"):
        read(video)


def test_frames_that_grow_to_full_hd_are_all_read():
    sizes, loss = read(changing_size([(320, 240), (1920, 1080)], "mp4", "libx264"))
    assert (sizes, loss) == ([(320, 240)] * 6 + [(1920, 1080)] * 6, None)


@pytest.mark.parametrize(
    ("format", "codec"), [("matroska", "libx264"), ("avi", "mjpeg"), ("flv", "flv")]
)
def test_a_clip_that_is_cut_off_says_so(format, codec):
    whole = clip(NOISE, format, codec)
    assert read(whole) == ([(64, 48)] * 60, None)
    sizes, loss = read(whole[: len(whole) // 2])
    assert 0 < len(sizes) < 60
    assert f" {len(sizes) // 10}." in loss


@pytest.mark.parametrize(
    ("format", "codec"), [("mp4", "libx264"), ("mpeg1video", "mpeg1video"), ("mpjpeg", "mjpeg")]
)
def test_a_whole_clip_has_no_loss(format, codec):
    assert read(clip(NOISE, format, codec, rate=25)) == ([(64, 48)] * 60, None)


def test_frames_that_cannot_be_decoded_are_reported():
    video = bytearray(clip(NOISE, "mp4", g="10"))
    middle = len(video) // 2
    video[middle : middle + 8000] = bytes(8000)
    sizes, loss = read(bytes(video))
    assert 40 < len(sizes) < 60
    assert "damaged near" in loss


def test_a_second_video_track_is_reported():
    _, loss = read(repacked([clip(NOISE, "avi", "mjpeg")], "matroska", tracks=2))
    assert "2 video tracks" in loss
