"""Each limit of a server, tried at its value and just past it."""

import io
import math
import resource
import zipfile

import av
import numpy as np
import orjson
from PIL import Image

from facespan.synthetic import photo
from testkit.drills.usage import MB, spending
from testkit.live import new_gallery
from testkit.vectors import lines, person

JSON = {"content-type": "application/json"}
MEGAPIXEL = 10**6


def try_limits(server, limits, names, max_mb):
    """`limits` are the server's. Past `max_mb` its allocations fail, which would show as a 500."""
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (max_mb * MB, max_mb * MB))
    figures = {}
    for name in names:
        send, value = TRIALS[name], getattr(limits, name)
        with spending(server) as at:
            answer = send(server.client, value, past=False)
        # Training gets as far as finding that these are no faces.
        assert answer.status_code in ((202, 422) if "training" in name else (200, 201)), answer.text
        with spending(server) as past:
            answer = send(server.client, value, past=True)
        assert answer.status_code == 413, f"{name}: {answer.text[:500]}"
        assert f"FACESPAN_{name.upper()}" in answer.json()["detail"]
        assert answer.json()["setting"] == f"FACESPAN_{name.upper()}"
        figures[name] = {"at": at, "past": past}
    return figures


def _identify(client, *files):
    gallery = new_gallery(client, space="pixels", crop="aligned")
    return client.http.post(f"{gallery.path}/identify", files=[("files", file) for file in files])


def _request_bytes(client, size, past):
    gallery = new_gallery(client, space="vectors", dimension=4)
    body = b'{"vectors": [[1, 2, 3, 4]]}'.ljust(size + past)
    return client.http.post(f"{gallery.path}/identify", content=body, headers=JSON)


def _files(client, count, past):
    return _identify(client, *[photo(1)] * (count + past))


def _picture(megapixels, past, kind):
    width = 10 ** int(math.log10(megapixels * MEGAPIXEL) / 2)
    height = int(megapixels * MEGAPIXEL / width) + past
    file = io.BytesIO()
    Image.linear_gradient("L").resize((width, height), Image.Resampling.NEAREST).save(file, kind)
    return file.getvalue()


def _request_megapixels(client, megapixels, past):
    count = math.ceil(megapixels / 200)  # Each is within the limit on a JPEG.
    whole = [_picture(megapixels / count / 4, False, "JPEG")] * 4 * count
    return _identify(client, *whole, *[photo(1)] * past)


def _video_seconds(client, seconds, past):
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("mpeg4", rate=2, width=96, height=96)
        frame = av.VideoFrame.from_image(Image.open(io.BytesIO(photo(1))).convert("RGB"))
        for frame.pts in range(int(2 * (seconds + 2 * past))):  # There is a little grace.
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return _identify(client, file.getvalue())


def _samples(client, count, past):
    gallery = new_gallery(client, space="vectors", dimension=128)
    body = {"vectors": person(1, count + past, dimension=128)}
    content = orjson.dumps(body, option=orjson.OPT_SERIALIZE_NUMPY)
    return client.http.post(f"{gallery.path}/subjects/a/samples", content=content, headers=JSON)


def _metadata_bytes(client, size, past):
    gallery = new_gallery(client, space="vectors", dimension=4)
    gallery.import_(lines({"a": np.ones((1, 4))}))
    metadata = {"a": "x" * (size + past - len('{"a":""}'))}
    return client.http.patch(f"{gallery.path}/subjects/a", json={"metadata": metadata})


def _train(client, sizes):
    file, block = io.BytesIO(), bytes(MB)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, size in enumerate(sizes):
            with archive.open(f"{number}.png", "w") as entry:
                entry.writelines(block[: size - start] for start in range(0, size, MB))
    params = {"name": "limits", "crop": "aligned"}
    return client.http.post("/v1/mappers", params=params, files={"files": file.getvalue()})


TRIALS = {
    "max_request_bytes": _request_bytes,
    "max_files": _files,
    "max_jpeg_megapixels": lambda client, at, past: _identify(client, _picture(at, past, "JPEG")),
    "max_image_megapixels": lambda client, at, past: _identify(client, _picture(at, past, "PNG")),
    "max_video_seconds": _video_seconds,
    "max_request_megapixels": _request_megapixels,
    "max_training_bytes": lambda client, at, past: _train(client, [at // 16] * 16 + [1] * past),
    "max_training_files": lambda client, at, past: _train(client, [1] * (at + past)),
    "max_samples": _samples,
    "max_metadata_bytes": _metadata_bytes,
}
