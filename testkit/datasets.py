"""Where the research data sets are, and plain loaders for them.

They are looked for in `shared/` beside the checkout, or in the folder `$FACESPAN_SHARED`.
"""

import csv
import io
import os
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SHARED = Path(os.environ.get("FACESPAN_SHARED") or Path(__file__).resolve().parents[2] / "shared")
DATA = SHARED / "data"
MODELS = SHARED / "models"

People = dict[str, list[Path]]
"""Each person's photos. People and photos are sorted by name."""


def _by_folder(root: Path, pattern: str) -> People:
    folders = sorted(folder for folder in root.iterdir() if folder.is_dir())
    return {folder.name: sorted(folder.glob(pattern)) for folder in folders}


def lfw_sets(data: Path = DATA) -> People:
    """122 people with 7 or 8 photos each."""
    return _by_folder(data / "lfw" / "sets", "*.jpg")


def lfw_singles(data: Path = DATA) -> list[Path]:
    """One photo each of 2,044 other people."""
    return sorted((data / "lfw" / "singles").glob("*.jpg"))


def lfw_genders(data: Path = DATA) -> dict[str, str]:
    """`female` or `male` for most of those people, by Afifi and Abdelhamed (2019)."""
    with (data / "lfw" / "gender.csv").open(encoding="utf-8") as file:
        return {row["subject"]: row["gender"] for row in csv.DictReader(file)}


def real_sunglasses(data: Path = DATA) -> People:
    """CMU Face Images: 20 people's small grey photos, those in which they wear sunglasses."""
    return _by_folder(data / "sunglasses", "*_sunglasses.jpg")


def cfp_frontals(data: Path = DATA) -> People:
    """250 people with 10 frontal photos each."""
    return _by_folder(data / "cfp", "frontal_*")


def cfp_profiles(data: Path = DATA) -> People:
    """The same people with 4 full profiles each."""
    return _by_folder(data / "cfp", "profile_*")


def yale(data: Path = DATA) -> People:
    """38 people under up to 64 lights, cropped. The first 10 are Beveridge et al.'s YDB."""
    return _by_folder(data / "yale", "*.png")


def yale_light(photo: Path) -> tuple[int, int]:
    """The light's azimuth and elevation in degrees."""
    azimuth, elevation = re.findall(r"[+-]\d+", photo.stem)
    return int(azimuth), int(elevation)


def pointing(data: Path = DATA) -> People:
    """15 people in 2 series of 13 pans and 3 tilts, uncropped."""
    return _by_folder(data / "pointing04", "*.jpg")


def pointing_pose(photo: Path) -> tuple[int, int]:
    """The head's tilt and pan in degrees."""
    tilt, pan = re.findall(r"[+-]\d+", photo.stem)
    return int(tilt), int(pan)


def pie_frontal(data: Path = DATA) -> dict[str, NDArray[np.uint8]]:
    """`lights_off` and `lights_on`, each (68 people, 21 flashes, 32, 32)."""
    with np.load(data / "pie" / "frontal.npz") as arrays:
        return dict(arrays)


def png(pixels: NDArray[np.uint8]) -> bytes:
    """One of PIE's arrays, or any other, as a file's content."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def pie_people(*lights: str) -> dict[str, list[bytes]]:
    """Each person's frontal photos as files, from these arrays of `pie_frontal`."""
    people = np.concatenate([pie_frontal()[name] for name in lights], axis=1)
    return {f"p{number}": [*map(png, own)] for number, own in enumerate(people)}


def pie_five_pose(data: Path = DATA) -> dict[str, NDArray[np.generic]]:
    """`images` (7077, 32, 32) and their `subject`, `camera` and `light`."""
    with np.load(data / "pie" / "five_pose.npz") as arrays:
        return dict(arrays)


def grid_clips(data: Path = DATA) -> list[Path]:
    """Six 3-second clips of a talking face."""
    return sorted((data / "video").glob("grid_*.mpg"))


def webcam_clips(data: Path = DATA) -> People:
    """8 people's live clips before a webcam."""
    return _by_folder(data / "webcam" / "live", "*")


def webcam_frames(count: int) -> dict[str, list[bytes]]:
    """So many frames of each live clip, evenly spaced, by person."""
    import av

    def frames(clip: Path) -> list[bytes]:
        with av.open(clip) as container:
            every = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
        return [png(every[place]) for place in np.linspace(0, len(every) - 1, count, dtype=int)]

    clips = webcam_clips().items()
    return {name: [frame for clip in own for frame in frames(clip)] for name, own in clips}
