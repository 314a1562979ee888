"""Small training sets of rendered faces."""

import io
import secrets
import zipfile
from functools import cache

from facespan import synthetic

AZIMUTHS = (-45.5, 0, 45.5)


@cache
def images(people=6):
    return {
        f"p{person}/{index}.png": synthetic.photo(person, (azimuth, 0))
        for person in range(people)
        for index, azimuth in enumerate(AZIMUTHS)
    }


def labels(people=6):
    rows = [
        f"p{person}/{index}.png,p{person},{azimuth}\n"
        for person in range(people)
        for index, azimuth in enumerate(AZIMUTHS)
    ]
    return "file,subject,azimuth\n" + "".join(rows)


def zipped(files):
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as entries:
        for name, content in files.items():
            entries.writestr(name, content)
    return {"faces.zip": archive.getvalue()}


def new_mapper(client):
    return client.mapper(f"m{secrets.token_hex(4)}")


def start(client, people=6, **options):
    csv = labels(people).encode()
    return new_mapper(client).train(images(people), csv, crop="aligned", **options)
