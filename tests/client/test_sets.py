import io

import numpy as np
import pytest

from facespan import errors, synthetic
from testkit.live import new_gallery


@pytest.fixture(scope="module")
def gallery(sqlite_client):
    gallery = new_gallery(sqlite_client, space="pixels", crop="aligned")
    gallery.enroll("Ada", synthetic.photo(1))
    return gallery


def saved(folder, name="face.png"):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(synthetic.photo(1))
    return folder / name


FORMS = {
    "path": saved,
    "text path": lambda folder: str(saved(folder)),
    "folder": lambda folder: saved(folder).parent,
    "generator": lambda folder: saved(folder).parent.glob("*.png"),
    "bytes": lambda _: synthetic.photo(1),
    "open file": lambda _: io.BytesIO(synthetic.photo(1)),
    "grey array": lambda _: synthetic.render(1),
    "colour array": lambda _: np.dstack([synthetic.render(1)] * 3),
    "stack of arrays": lambda _: synthetic.render(1)[None],
    "floats to 1": lambda _: [synthetic.render(1) / 255],
    "floats to 255": lambda _: [synthetic.render(1).astype(float)],
}


@pytest.mark.parametrize("form", FORMS)
def test_an_image_is_the_same_in_any_form(gallery, tmp_path, form):
    answer = gallery.verify("Ada", FORMS[form](tmp_path))
    assert answer.angle < 1e-3
    assert len(answer.inputs) == 1


def test_vectors_are_the_same_in_any_form(sqlite_client):
    gallery = new_gallery(sqlite_client, space="vectors", dimension=16, rank="full")
    rows = np.random.default_rng(0).normal(size=(3, 16))
    assert gallery.enroll("Ada", rows).rank == 3
    for form in rows.tolist(), list(rows), rows[1], rows[1].tolist(), np.asfortranarray(rows):
        assert gallery.verify("Ada", form).angle < 1e-3


def test_a_folder_is_read_in_depth_without_its_clutter(gallery, tmp_path):
    for name in "a/1.png", "b/1.png", ".DS_Store", "a/Thumbs.db", "__MACOSX/1.png", "b/._1.png":
        saved(tmp_path, name)
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert [each.name for each in gallery.identify(tmp_path).inputs] == ["a/1.png", "b/1.png"]


def test_a_file_of_several_chunks_arrives_whole(gallery, tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(1500, 1500), dtype=np.uint8)
    (tmp_path / "large.pgm").write_bytes(b"P5 1500 1500 255\n" + noise.tobytes())
    from_file = gallery.verify("Ada", tmp_path / "large.pgm")
    assert from_file.angle == pytest.approx(gallery.verify("Ada", noise).angle)


@pytest.mark.parametrize(
    ("faces", "cause"),
    [
        ([], "empty"),
        ([b"image", [0.5, 0.5]], "not both"),
        (np.ones((96, 128)), "could be a grey image or vectors"),
        ([np.full((96, 84), -1.0)], "Convert it to uint8"),
        (7, "not int"),
    ],
)
def test_what_is_not_clearly_a_set_is_refused(gallery, faces, cause):
    with pytest.raises(errors.Invalid, match=cause):
        gallery.identify(faces)
