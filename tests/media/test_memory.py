"""A file's memory is known from its header, and the largest legal files fit in the budget."""

import re
import subprocess
import sys

import pytest
from PIL import Image

from facespan import errors
from facespan.media.decoder import Decoder
from facespan.media.images import open_image
from facespan.memory import MemoryBudget
from facespan.settings import MIB, Limits, Settings
from testkit.files import clip, saved
from tests.conftest import require

MEASURE = """
import re, sys
from pathlib import Path
from facespan.media.images import open_image

def peak():
    return 1024 * int(re.search(r"VmHWM:\\s+(\\d+)", Path("/proc/self/status").read_text())[1])

image, before = open_image(Path(sys.argv[1]).read_bytes()), peak()
image.picture().with_detail(1).pixels
print(peak() - before, image.memory)
"""


@pytest.mark.parametrize(
    ("format", "mode", "options"),
    [
        ("JPEG", "RGB", {"progressive": True, "subsampling": 0}),
        ("WEBP", "RGBA", {"lossless": True, "method": 0, "quality": 0}),
        ("PNG", "RGBA", {"compress_level": 1}),
        ("AVIF", "RGB", {"speed": 10, "subsampling": "4:4:4"}),
    ],
)
def test_the_estimate_covers_what_decoding_takes(tmp_path, format, mode, options):
    require(sys.platform == "linux", "Linux, to read a peak of memory")
    Image.new(mode, (3000, 2000), (90, 80, 70, 200)).save(tmp_path / "file", format, **options)
    printed = subprocess.check_output([sys.executable, "-c", MEASURE, tmp_path / "file"])
    used, estimate = map(int, printed.split())
    assert estimate / 3 < used < estimate


def test_a_progressive_jpeg_of_200_megapixels_fits_the_default_budget_only_if_subsampled():
    def huge(subsampling):
        small = saved(Image.new("RGB", (17, 19)), "JPEG", progressive=True, subsampling=subsampling)
        return re.sub(b"\0\x13\0\x11", (12240).to_bytes(2) + (16320).to_bytes(2), small, count=1)

    memory = MemoryBudget(Settings().memory_bytes)
    assert open_image(huge("4:2:0")).memory < memory.largest_reservation - 20 * MIB
    decoder = Decoder(Limits(), memory)
    with pytest.raises(errors.TooLarge, match="FACESPAN_MEMORY_BYTES"), decoder.open(huge("4:4:4")):
        pass


def test_memory_is_reserved_while_a_file_is_in_use_and_no_longer():
    picture, memory = Image.new("RGB", (640, 480)), MemoryBudget(1000 * MIB)
    for file in saved(picture), clip([picture]):
        with Decoder(Limits(), memory).open(file):
            assert memory.used > 3 * 640 * 480
        assert memory.used == 0


def test_a_file_that_cannot_fit_is_refused_before_it_is_decoded():
    header_only = saved(Image.new("1", (7000, 7000)))[:200]
    decoder = Decoder(Limits(), MemoryBudget(100 * MIB))
    with pytest.raises(errors.TooLarge, match="FACESPAN_MEMORY_BYTES"), decoder.open(header_only):
        pass
