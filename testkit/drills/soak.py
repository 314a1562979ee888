"""Many uploads of mixed sizes in a row."""

import io
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from PIL import Image

from facespan.synthetic import render
from testkit.drills.usage import megabytes
from testkit.live import new_gallery

# Long side, format and share.
KINDS = [
    (96, "PNG", 40),
    (400, "JPEG", 40),
    (1200, "JPEG", 14),
    (1000, "PNG", 3),
    (4000, "JPEG", 3),
]
SUBJECTS = 20
STRETCHES = 10
SLACK_MB = 50  # The allocator keeps more or less of what the last large pictures used.


def soak(server, uploads, photos=(), threads=4):
    """Enroll, identify and erase, with bad files in between. `photos` go to `embedding`."""
    files = [_picture(side, kind) for side, kind, _ in KINDS]
    files += [files[2][:5000], b"%PDF-1.7"]
    shares = [share for *_, share in KINDS] + [2, 2]
    aligned = new_gallery(server.client, space="pixels", crop="aligned")
    detected = new_gallery(server.client)
    http, process = server.client.http, psutil.Process(server.process.pid)

    def upload(number):
        chance = random.Random(number)
        gallery, [file] = aligned, chance.choices(files, shares)
        if photos and chance.random() < 0.2:
            gallery, file = detected, chance.choice([*photos, file])
        subject = f"{gallery.path}/subjects/{chance.randrange(SUBJECTS)}"
        path = f"{subject}/samples" if chance.random() < 0.2 else f"{gallery.path}/identify"
        answer = http.post(path, files={"files": file})
        assert answer.is_success or answer.status_code == 422, answer.text
        if chance.random() < 0.05:
            assert http.delete(subject).status_code in (204, 404)
        return answer.is_success

    memory, descriptors, used = [], [], 0
    with ThreadPoolExecutor(threads) as pool:
        for stretch in np.array_split(np.arange(uploads), STRETCHES):
            used += sum(pool.map(upload, stretch.tolist()))
            memory.append(round(megabytes(server)))
            descriptors.append(process.num_fds())  # Sockets, database connections and spools.
    half = STRETCHES // 2
    assert used > 0.8 * uploads
    assert min(memory[-2:]) < max(memory[:half]) + SLACK_MB, memory
    assert max(descriptors[half:]) <= max(descriptors[:half]) + threads, descriptors
    return {"uploads": uploads, "used": used, "memory_mb": memory, "descriptors": descriptors}


def _picture(side, kind):
    face = Image.fromarray(render(side)).convert("RGB").resize((side * 3 // 4, side))
    grain = np.random.default_rng(0).integers(0, 8, (side, face.width, 3), np.uint8)
    file = io.BytesIO()
    Image.fromarray(np.asarray(face) | grain).save(file, kind)
    return file.getvalue()
