"""A photo gives the same answer in whatever form it is sent, and a bad file spoils nothing."""

import base64
import io
import math
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from facespan import errors
from testkit.files import opened, people, saved, scene
from testkit.live import Server, new_gallery
from tests.conftest import require_module

# In radians. Another photo of the same person moves the angle by about 0.15.
NEARLY = 0.06
Turn = Image.Transpose
# What a camera stores, for each value of the orientation tag.
STORED = {
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_90,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_270,
}


@pytest.fixture(scope="module")
def photos(data, models):
    return people(data, 4)


@pytest.fixture(scope="module")
def gallery(sqlite_client, photos):
    gallery = new_gallery(sqlite_client)
    for own in photos:
        gallery.enroll(own[0].parent.name, own[:3])
    return gallery


@pytest.fixture(scope="module")
def path(photos):
    return photos[0][4]


@pytest.fixture(scope="module")
def photo(path):
    """Not square, and with the face off centre, so that a wrong turn moves the box."""
    return opened(path).crop((30, 10, 250, 200))


@pytest.fixture(scope="module")
def clean(gallery, photo):
    return gallery.identify(saved(photo))


@pytest.fixture(scope="module")
def same(gallery, clean, path):
    def check(file, box=None):
        answer = gallery.identify(file)
        assert answer.subject == path.parent.name
        assert answer.candidates[0].angle == pytest.approx(clean.candidates[0].angle, abs=NEARLY)
        if box:
            assert answer.inputs[0].box == pytest.approx(box, abs=0.1 * box[3])
        return answer

    return check


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_an_orientation_tag_is_obeyed(same, photo, clean, format):
    options = {} if format == "TIFF" else {"quality": 95, "speed": 10}
    for value in range(1, 9):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = value
        stored = photo.transpose(STORED[value]) if value > 1 else photo
        same(saved(stored, format, exif=exif, **options), clean.inputs[0].box)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_photo_needs_no_tag(same, photo, clean, degrees):
    x, y, width, height = clean.inputs[0].box
    mask = Image.new("1", photo.size)
    mask.paste(1, (x, y, x + width, y + height))
    left, top, right, bottom = mask.rotate(degrees, expand=True).getbbox()
    same(saved(photo.rotate(degrees, expand=True)), (left, top, right - left, bottom - top))


@pytest.mark.parametrize(("x", "y", "zoom"), [(0, 500, 12), (2100, 700, 1)], ids=["huge", "120px"])
def test_a_face_in_12_megapixels_is_boxed_in_original_pixels(same, path, clean, x, y, zoom):
    box = (np.array(clean.inputs[0].box) + np.array([30, 10, 0, 0])) * zoom + [x, y, 0, 0]
    picture = scene((3000, 4000), (path, x, y, 250 * zoom))
    same(saved(picture, "JPEG", quality=90), tuple(box))


def test_a_panorama_is_reduced_and_still_boxed_in_original_pixels(same, path, clean):
    box = (np.array(clean.inputs[0].box) + np.array([30, 10, 0, 0])) * 3 + [6000, 0, 0, 0]
    same(saved(scene((9000, 750), (path, 6000, 0, 750)), "BMP"), tuple(box))


def test_a_face_that_fills_the_frame_is_found(gallery, photo, clean):
    x, y, width, height = clean.inputs[0].box
    close = photo.crop((x, y + height // 6, x + width, y + height)).resize((900, 1000))
    assert gallery.identify(saved(close, "JPEG")).subject == clean.subject


def test_a_very_dark_face_is_found(gallery, photo, clean):
    assert gallery.identify(saved(photo.point(lambda level: level // 16))).subject == clean.subject


def deep(photo, bits, suffix, mode="RGB"):
    values = np.asarray(photo.convert(mode), np.uint16) << (bits - 8)
    return cv2.imencode(suffix, values[..., ::-1] if mode == "RGB" else values)[1].tobytes()


def cut_out(photo):
    """Transparent around the head, with noise stored under the transparency."""
    noise = np.random.default_rng(0).integers(0, 256, (photo.height, photo.width, 4), np.uint8)
    noise[..., 3] = 0
    image, head = Image.fromarray(noise), (30, 20, 170, 190)
    image.paste(photo.crop(head), head)
    return saved(image)


FORMS = {
    "grey": lambda photo: saved(photo.convert("L"), "JPEG", quality=95),
    "grey with alpha": lambda photo: saved(photo.convert("LA")),
    "palette": lambda photo: saved(photo.quantize()),
    "alpha": cut_out,
    "16-bit grey": lambda photo: deep(photo, 16, ".png", "L"),
    "10 of 16 bits, grey": lambda photo: deep(photo, 10, ".png", "L"),
    "16-bit colour": lambda photo: deep(photo, 16, ".png"),
    "10 of 16 bits, colour": lambda photo: deep(photo, 10, ".png"),
    "12 of 16 bits, TIFF": lambda photo: deep(photo, 12, ".tiff"),
    "12 of 16 bits, PGM": lambda photo: deep(photo, 12, ".pgm", "L"),
    "10 of 16 bits, PPM": lambda photo: deep(photo, 10, ".ppm"),
    "float TIFF": lambda photo: saved(photo.convert("F"), "TIFF"),
    "CMYK": lambda photo: saved(photo.convert("CMYK"), "JPEG", quality=95),
    "progressive": lambda photo: saved(photo, "JPEG", quality=95, progressive=True),
    "BMP": lambda photo: saved(photo, "BMP"),
    "PGM": lambda photo: saved(photo.convert("L"), "PPM"),
    "TIFF": lambda photo: saved(photo, "TIFF", compression="tiff_lzw"),
    "GIF": lambda photo: saved(photo, "GIF"),
    "MPO": lambda photo: saved(
        photo, "MPO", quality=95, save_all=True, append_images=[photo.rotate(70)]
    ),
    "damaged EXIF": lambda photo: saved(photo, "JPEG", quality=95, exif=b"Exif\0\0II*\0\xff\xff"),
    "damaged EXIF in PNG": lambda photo: saved(photo, exif=b"Exif\0\0nonsense"),
    "no end marker": lambda photo: saved(photo, "JPEG", quality=95)[:-2],
    "progressive, no end marker": lambda photo: saved(photo, "JPEG", quality=95, progressive=True)[
        :-2
    ],
    "WebP with alpha": lambda photo: saved(
        Image.open(io.BytesIO(cut_out(photo))), "WEBP", quality=95
    ),
    "animated WebP": lambda photo: saved(
        photo, "WEBP", quality=95, save_all=True, append_images=[photo.rotate(70)]
    ),
    "trailing bytes": lambda photo: saved(photo, "JPEG", quality=95) + b"\0\0\0\x18ftypmp42",
}


@pytest.mark.parametrize("form", FORMS)
def test_each_way_to_save_a_photo_gives_the_same_answer(same, photo, clean, form):
    same(FORMS[form](photo), clean.inputs[0].box)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("a.jpg", "image/jpeg"), ("photo", "text/plain"), ("José à Orléans.mp4", "video/mp4")],
)
def test_content_decides_the_format(sqlite_client, gallery, photo, clean, name, kind):
    files = {"files": (name, saved(photo, "WEBP", lossless=True), kind)}
    answer = sqlite_client.http.post(f"{gallery.path}/identify", files=files).json()
    assert answer["candidates"][0]["angle"] == clean.candidates[0].angle
    assert answer["inputs"][0]["name"] == name


@pytest.mark.parametrize("prefix", ["", "data:image/png;base64,"])
@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes, base64.urlsafe_b64encode])
def test_base64_is_read_in_each_form(sqlite_client, gallery, photo, clean, prefix, encode):
    images = [prefix + encode(saved(photo)).decode(), "no base64 ☺"]
    answer = sqlite_client.http.post(f"{gallery.path}/identify", json={"images": images}).json()
    assert answer["candidates"][0]["angle"] == clean.candidates[0].angle
    assert [each["status"] for each in answer["inputs"]] == ["used", "unreadable"]


def test_heic_is_read_with_the_extra(same, photo, clean):
    heif = require_module("pillow_heif")
    heif.register_heif_opener()
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    same(
        saved(photo.transpose(STORED[6]), "HEIF", quality=90, exif=exif.tobytes()),
        clean.inputs[0].box,
    )


def test_heic_without_the_extra_names_both(tmp_path, data):
    (tmp_path / "pillow_heif.py").write_text("raise ImportError")
    server = Server(tmp_path)
    server.env["PYTHONPATH"] = str(tmp_path)
    with server, pytest.raises(errors.NothingUsable, match=r"HEIC.*facespan\[heic\]"):
        server.client.gallery().enroll("dog", data / "formats/heif/zPug_3.heic")


def test_every_sample_file_is_read(sqlite_client, gallery, data):
    require_module("pillow_heif")
    files = sorted(path for path in (data / "formats").rglob("*") if path.is_file())
    inputs = gallery.identify_all(files).inputs
    assert len(inputs) == len(files) > 150
    assert {each.status for each in inputs} == {"used", "no_face"}
    assert all(each.status == "used" for each in inputs if each.name.startswith("hopper"))
    suite = [
        each for each, path in zip(inputs, files, strict=True) if path.parent.name == "pngsuite"
    ]
    assert {each.status for each in suite} == {"no_face"}

    aligned = new_gallery(sqlite_client, space="pixels", crop="aligned")
    assert "unreadable" not in {each.status for each in aligned.enroll("all", files).inputs}


def test_bad_files_leave_the_rest_of_the_set_in_use(same, photo):
    jpeg = saved(photo, "JPEG")
    bad = {
        b"": "unreadable",
        jpeg[: len(jpeg) // 2]: "unreadable",
        saved(photo, "JPEG", progressive=True)[: len(jpeg) * 3 // 4]: "unreadable",
        saved(photo, "WEBP")[:2000]: "unreadable",
        saved(photo)[:200]: "unreadable",
        saved(photo, "PDF"): "unreadable",
        saved(photo.resize((1, 5000))): "no_face",
        saved(photo.resize((5000, 1)), "JPEG"): "no_face",
        saved(photo.resize((1, 1))): "no_face",
    }
    answer = same([*bad, saved(photo)])
    assert [each.status for each in answer.inputs] == [*bad.values(), "used"]
    assert all(each.detail for each in answer.inputs[:-1])


@pytest.mark.parametrize("crop", ["detect", "aligned"])
@pytest.mark.parametrize("space", ["embedding", "pixels", "invariant"])
def test_a_flat_image_is_never_a_face(sqlite_client, models, space, crop):
    gallery = new_gallery(sqlite_client, space=space, crop=crop)
    flat = [saved(Image.new("RGB", (200, 240), c), "JPEG") for c in ("black", "white", "teal")]
    with pytest.raises(errors.NothingUsable) as refusal:
        gallery.enroll("nobody", flat)
    assert [each["status"] for each in refusal.value.extra["inputs"]] == ["no_face"] * 3


def faceless(photos):
    noise = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)
    shirt = opened(photos[0][4]).crop((0, 200, 250, 250))
    return [saved(each) for each in (Image.fromarray(noise), Image.linear_gradient("L"), shirt)]


def test_no_face_is_invented(gallery, photos):
    with pytest.raises(errors.NothingUsable, match="No face"):
        gallery.identify(faceless(photos))


def test_a_faceless_image_taken_as_aligned_matches_nobody(sqlite_client, photos):
    gallery = new_gallery(sqlite_client, crop="aligned")
    for own in photos:
        chips = [saved(opened(path).crop((65, 60, 185, 180))) for path in own[:3]]
        gallery.enroll(own[0].parent.name, chips, force=True)
    for image in faceless(photos):
        answer = gallery.identify(image)
        assert answer.decision != "match"
        assert all(math.isfinite(each.angle) for each in answer.candidates)


@pytest.mark.parametrize("space", ["embedding", "pixels"])
def test_the_same_image_five_times_counts_once(sqlite_client, path, space):
    gallery = new_gallery(sqlite_client, space=space, rank="full")
    once, five = gallery.enroll("once", path), gallery.enroll("five", [path] * 5)
    assert [each.status for each in five.inputs] == ["used"] + ["duplicate"] * 4
    assert (five.samples, five.rank) == (1, once.rank)


def test_parallel_requests_give_the_same_angles(gallery, photos):
    probes = [[path] for own in photos for path in own[3:6]] + [own[3:] for own in photos]
    probes += [[saved(opened(own[3]).resize((700, 600)), "JPEG")] for own in photos]
    in_turn = [gallery.identify(probe) for probe in probes]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(gallery.identify, probes * 2)) == in_turn * 2
