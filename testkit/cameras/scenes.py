"""What a camera shows: clips of real people, side by side before a grey wall."""

from fractions import Fraction
from functools import lru_cache

import av
import cv2
import numpy as np

from testkit.datasets import DATA

RATE = 10
WIDTH, HEIGHT = 1280, 480
GREY = 128


def live(person, sitting):
    return next((DATA / "webcam" / "live" / person).glob(f"sitting{sitting:02}*"))


def printed(person, sitting):
    return min((DATA / "webcam" / "print" / person).glob(f"sitting{sitting:02}*"))


def grid(name):
    return DATA / "video" / f"grid_{name}.mpg"


@lru_cache(8)
def frames_of(clip):
    """RGB, at RATE and as high as the scene."""
    with av.open(clip) as container:
        step = float(container.streams.video[0].guessed_rate) / RATE
        frames = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    height, width = frames[0].shape[:2]
    chosen = np.arange(0, len(frames), step).astype(int)
    return [cv2.resize(frames[index], (width * HEIGHT // height, HEIGHT)) for index in chosen]


def jpegs(clip, count=4):
    frames = frames_of(clip)
    chosen = frames[:: len(frames) // count][:count]
    return [cv2.imencode(".jpg", frame[..., ::-1])[1].tobytes() for frame in chosen]


def shot(seconds, left=None, right=None, *, start=0):
    """The frames of a scene with these clips in it, from `start` seconds into them."""
    for index in range(round(start * RATE), round((start + seconds) * RATE)):
        scene = np.full((HEIGHT, WIDTH, 3), GREY, np.uint8)
        for clip, x in ((left, 0), (right, WIDTH // 2)):
            if clip:
                frame = frames_of(clip)[index]
                scene[:, x : x + frame.shape[1]] = frame
        yield scene


def h264_stream(container, size=(WIDTH, HEIGHT), rate=RATE):
    """Encoded as cameras do: no reordering, and a key frame every second."""
    options = {"preset": "ultrafast", "tune": "zerolatency", "g": str(rate), "threads": "1"}
    stream = container.add_stream("libx264", rate, options=options)
    stream.codec_context.width, stream.codec_context.height = size
    return stream


def encode(container, stream, pixels, index):
    frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
    frame.pts, frame.time_base = index, 1 / Fraction(stream.average_rate)
    container.mux(stream.encode(frame))


def write(path, *shots):
    with av.open(path, "w") as container:
        stream = h264_stream(container)
        for index, pixels in enumerate(frame for each in shots for frame in each):
            encode(container, stream, pixels, index)
        container.mux(stream.encode(None))
    return path
