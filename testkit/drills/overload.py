"""Requests at ten times the rate that the server can answer, from callers who never slow down."""

import asyncio
import io
import time
from collections import Counter

import numpy as np
from PIL import Image

from facespan.synthetic import render
from testkit.drills.usage import spending
from testkit.live import new_gallery

FACTOR = 10


def overload(server, places, seconds):
    """`places` is how many requests the server may hold: its workers and its queue."""
    gallery = new_gallery(server.client, space="pixels", crop="aligned")
    file = io.BytesIO()  # Small to send and slow to decode, so the sender is not what gives out.
    Image.fromarray(render(1)).resize((2500, 2500), Image.Resampling.NEAREST).save(file, "PNG")
    request = server.client.http.build_request(
        "POST", f"{gallery.path}/identify", files={"files": file.getvalue()}
    )
    head = [b"POST %s HTTP/1.1" % request.url.raw_path, *map(b": ".join, request.headers.raw)]
    message = b"\r\n".join([*head, b"", request.read()])

    async def call(delay=0):
        await asyncio.sleep(delay)
        started = time.monotonic()
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(message)
        answer = await reader.readuntil(b"\r\n\r\n")
        writer.close()
        status = int(answer.split()[1])
        assert status == 200 or (status == 503 and b"retry-after" in answer), answer
        return status, time.monotonic() - started

    async def calls(delays):
        return await asyncio.gather(*map(call, delays))

    asyncio.run(call())
    capacity = places / max(took for _, took in asyncio.run(calls([0] * places)))
    with spending(server) as spent:
        answers = asyncio.run(calls(np.arange(0, seconds, 1 / (FACTOR * capacity))))
    assert asyncio.run(call())[0] == 200
    statuses = Counter(status for status, _ in answers)
    assert statuses[503] > statuses[200] >= places
    served = [took for status, took in answers if status == 200]
    return {
        "capacity_per_second": capacity,
        "served": statuses[200],
        "refused": statuses[503],
        "served_per_second": statuses[200] / spent["seconds"],
        "slowest_served_seconds_by_quarter": [max(part) for part in np.array_split(served, 4)],
        "median_refusal_seconds": np.median([took for status, took in answers if status == 503]),
        "peak_rise_mb": spent["peak_rise_mb"],
    }
