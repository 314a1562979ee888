"""Photos and clips in the forms in which people send them."""

import io
from fractions import Fraction

import av
import numpy as np
from PIL import Image, ImageOps

BACKDROP = (120, 130, 125)
QUICK = {
    "libx264": {"preset": "superfast"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=none"},
    "libvpx": {"deadline": "realtime"},
}


def people(data, count):
    """The photos of the first few LFW people."""
    return [sorted(each.iterdir()) for each in sorted((data / "lfw/sets").iterdir())[:count]]


def opened(source):
    with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as image:
        return image.convert("RGB")


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def scene(size, *placed):
    """A plain picture with each (photo, x, y, side) pasted into it."""
    picture = Image.new("RGB", size, BACKDROP)
    for photo, x, y, side in placed:
        picture.paste(opened(photo).resize((side, side)), (x, y))
    return picture


def frames_of(path):
    with av.open(path) as container:
        return [frame.to_image() for frame in container.decode(video=0)]


class _Pipe(io.BytesIO):
    def seekable(self):
        return False


def clip(
    frames, format="mp4", codec="libx264", rate=10, rotation=0, stretch=1, live=False, **options
):
    """A video of these images. A `live` one is written as a stream, so it states no duration."""
    file = _Pipe() if live else io.BytesIO()
    with av.open(file, "w", format=format) as container:
        stream = container.add_stream(codec, Fraction(rate), QUICK.get(codec, {}) | options)
        encoder = stream.codec_context
        encoder.width, encoder.height = frames[0].size
        encoder.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        encoder.sample_aspect_ratio = Fraction(stretch)
        if rotation:
            stream.set_display_rotation(rotation)
        converted = {id(image): image for image in frames}
        for key, image in converted.items():
            frame = av.VideoFrame.from_ndarray(np.asarray(image), "rgb24")
            converted[key] = frame.reformat(format=encoder.pix_fmt)
        for index, image in enumerate(frames):
            frame = converted[id(image)]
            frame.pts, frame.time_base = index, 1 / Fraction(rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return file.getvalue()


def long_video(path, seconds, shots, rate=2, size=(256, 192)):
    """An empty scene, with each shot put in at its second: frames, or one image for 3 seconds."""
    frames = [Image.new("RGB", size, BACKDROP)] * (seconds * rate)
    for second, shot in shots.items():
        images = shot if isinstance(shot, list) else [shot] * (3 * rate)
        fitted = [ImageOps.pad(image, size, color=BACKDROP) for image in images]
        frames[round(second * rate) : round(second * rate) + len(fitted)] = fitted
    path.write_bytes(clip(frames, rate=rate, preset="ultrafast"))
    return path


def centre(box):
    x, y, width, height = box
    return x + width / 2, y + height / 2
