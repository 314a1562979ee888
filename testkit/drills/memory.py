"""Legal requests that each take much memory, several at once."""

import base64
import io
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import orjson
from PIL import Image

from facespan.synthetic import photo, render
from testkit.drills.limits import JSON
from testkit.drills.usage import megabytes, spending
from testkit.live import new_gallery


def picture(megapixels, kind, **options):
    """A small file that is large when it is decoded."""
    side, file = int(1000 * megapixels**0.5), io.BytesIO()
    image = Image.new("RGB", (side, side), (128, 120, 110))
    image.paste(Image.fromarray(render(1)).resize((side // 8, side // 8)), (side // 2, side // 2))
    image.save(file, kind, **options)
    return file.getvalue()


def files(*contents):
    return {"files": [("files", each) for each in contents]}


def base64_body(size):
    """A photo with padding after its end."""
    text = base64.b64encode(photo(1).ljust(size * 3 // 4 - 100, b"\0"))
    return {"content": b'{"images": ["' + text + b'"]}', "headers": JSON}


def vectors_body(count, dimension):
    vectors = np.random.default_rng(0).standard_normal((count, dimension)) + 3
    content = orjson.dumps({"vectors": vectors}, option=orjson.OPT_SERIALIZE_NUMPY)
    return {"content": content, "headers": JSON}


def heavy_requests(client, scale):
    """By name, lists of (path, request). At a scale of 1 they reach the default limits."""
    faces = f"{client.gallery().path}/identify"
    dimension = int(1280 * scale)
    vectors = f"{new_gallery(client, space='vectors', dimension=dimension).path}/identify"
    size = int(2**28 * scale)
    jpeg = picture(200 * scale, "JPEG", progressive=True)
    webp = picture(48 * scale, "WEBP", method=0)
    return {
        "progressive JPEGs": [(faces, files(*[jpeg] * 3))],
        "WebPs": [(faces, files(*[webp] * 3))] * 2,
        "phone photos": [(faces, files(*[picture(12 * scale, "PNG", compress_level=1)] * 8))] * 6,
        "base64": [(faces, base64_body(size))] * 4,
        "large files": [(faces, files(photo(1).ljust(size - 1000, b"\0")))] * 4,
        "vectors": [(vectors, vectors_body(10_000, dimension))] * 2,
    }


def send_at_once(server, requests):
    def send(path, request):
        answer = server.client.http.post(path, **request)
        # A 422 says that the picture was decoded, and that no face was found in it.
        assert answer.status_code in (200, 422), answer.text
        return answer.status_code

    with spending(server) as spent, ThreadPoolExecutor(len(requests)) as pool:
        statuses = Counter(pool.map(send, *zip(*requests, strict=True)))
    peak, after = megabytes(server, "VmHWM"), megabytes(server)
    return {"peak_mb": peak, "after_mb": after, **spent, "statuses": dict(statuses)}
