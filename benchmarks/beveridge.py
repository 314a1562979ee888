"""Figures 2, 3 and 4 of Beveridge et al. (2009), through the API: python -m benchmarks.beveridge"""

from collections.abc import Mapping, Sequence
from itertools import product

from benchmarks.harness import serving, table
from facespan.client import Client, Gallery
from testkit import datasets
from testkit.embeddings import Photo
from testkit.live import new_gallery

YALE_SIZES = (6, 8, 10, 12, 16)
# Overlaps as the paper's text gives them, by whether mirrors are used. "?" where it does not.
YALE_PAPER = {True: ("?", 1, 0, 0, 0), False: (40, 7, 1, 1, 0)}
PIE_SIZES = (6, 8, 10)
PIE_LIGHTS = {"off": ["lights_off"], "on": ["lights_on"], "pooled": ["lights_off", "lights_on"]}
SMALL_SIZES, LARGE_SIZES = (1, 2, 3, 4), (8, 10, 12)


def yale(count: int = 10) -> Mapping[str, Sequence[Photo]]:
    return dict(list(datasets.yale().items())[:count])


def pie(lights: str) -> Mapping[str, Sequence[Photo]]:
    return datasets.pie_people(*PIE_LIGHTS[lights])


def enrolled(client: Client, people: Mapping[str, Sequence[Photo]], mirror: bool = True) -> Gallery:
    gallery = new_gallery(client, space="pixels", crop="aligned", mirror=mirror)
    for name, photos in people.items():
        gallery.enroll(name, photos)
    return gallery


def overlaps(gallery: Gallery, enroll_size: int, probe_size: int) -> int:
    """Match angles that reach the smallest non-match angle, in the paper's 10 draws."""
    return gallery.evaluate(enroll_size=enroll_size, probe_size=probe_size, draws=10).overlaps


def figure_2(client: Client) -> None:
    rows = []
    for count, mirror in product((10, 38), (True, False)):
        gallery = enrolled(client, yale(count), mirror)
        rows.append([count, mirror, "Facespan", *(overlaps(gallery, k, k) for k in YALE_SIZES)])
        if count == 10:
            rows.append([count, mirror, "paper", *YALE_PAPER[mirror]])
    table("Figure 2: overlaps in Yale, by set size", ["people", "mirrors", "", *YALE_SIZES], rows)


def figure_3(client: Client) -> None:
    rows = []
    for lights, mirror in product(PIE_LIGHTS, (True, False)):
        gallery = enrolled(client, pie(lights), mirror)
        rows.append([lights, mirror, *(overlaps(gallery, k, k) for k in PIE_SIZES)])
    table("Figure 3: overlaps in PIE, by set size", ["room lights", "mirrors", *PIE_SIZES], rows)


def figure_4(client: Client) -> None:
    rows = []
    for lights in ("off", "on"):
        gallery = enrolled(client, pie(lights))
        for large in LARGE_SIZES:
            rows.append([lights, large, *(overlaps(gallery, large, k) for k in SMALL_SIZES)])
    table(
        "Figure 4: overlaps in PIE, by probe size", ["room lights", "enrolled", *SMALL_SIZES], rows
    )


def main() -> None:
    with serving() as client:
        for figure in (figure_2, figure_3, figure_4):
            figure(client)


if __name__ == "__main__":
    main()
