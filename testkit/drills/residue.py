"""Search the bytes of a data folder for those who were erased."""

import random
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from testkit.live import new_gallery
from testkit.vectors import lines

DIMENSION = 4


def on_disk(server):
    return b"".join(path.read_bytes() for path in server.data.rglob("*") if path.is_file())


def marked(number, chance):
    """A line of an import whose name and vectors both spell the number."""
    vectors = np.frombuffer(b"V%06dv" % number * 2 * chance.randint(1, 9), "<f4")
    return lines({name_of(number): vectors.reshape(-1, DIMENSION)})


def name_of(number):
    return f"{number * 7919 % 10007}N{number:06d}n"


def assert_only(numbers, server):
    files = on_disk(server)
    for mark in (rb"N(\d{6})n", rb"n(\d{6})n", rb"V(\d{6})v"):  # The second is the folded name.
        assert {int(found) for found in re.findall(mark, files)} == set(numbers)


def erase_and_search(server, subjects, erasures):
    """Another caller matches all the while, since a reader can hold old pages in the log."""
    chance, stopped = random.Random(0), threading.Event()
    gallery = new_gallery(server.client, space="vectors", dimension=DIMENSION)
    gallery.import_(marked(number, chance) for number in range(subjects))
    erased = chance.sample(range(subjects), erasures)

    def read():
        while not stopped.is_set():
            gallery.identify(np.ones((1, DIMENSION)), max_angle=0.1)
            gallery.info()

    with ThreadPoolExecutor(1) as pool:
        reader = pool.submit(read)
        try:
            for number in erased:
                gallery.erase_subject(name_of(number))
            assert_only(set(range(subjects)) - set(erased), server)
        finally:
            stopped.set()
        reader.result()
    gallery.erase()
    assert_only([], server)
    return {"subjects": subjects, "erasures": erasures}
