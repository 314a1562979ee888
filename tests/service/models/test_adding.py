"""facespan models add"""

import json

import onnx
import pytest
from onnx import external_data_helper, helper

from facespan import errors
from testkit import datasets
from testkit.added_model import copy_of_models, people_folder, small_model, variant
from testkit.embeddings import SECOND_MODEL, SECOND_MODEL_FILE
from testkit.live import KEY, Server, new_gallery
from testkit.shell import Shell


def test_the_card_says_how_to_use_the_model(two_models):
    card = json.loads((two_models / f"{SECOND_MODEL}.card.json").read_text())
    form = card["input"]
    assert (form["channels"], form["mean"], form["scale"]) == ("RGB", 127.5, 127.5)
    assert form["takes_batches"]
    assert card["dimension"] == 192
    assert card["quality"] is None  # Its vectors all have length 1.


def test_a_running_server_gains_a_model_from_the_hub(tmp_path, hub, models, data):
    hub.files = {"/maker/faces/resolve/main/onnx/model.onnx": variant()}
    folder = copy_of_models(tmp_path / "models")
    with Server(tmp_path / "server", models=folder) as server:
        with pytest.raises(errors.Invalid) as refusal:
            new_gallery(server.client, model="wide")
        assert refusal.value.cause == "unknown_model"

        facespan = Shell(tmp_path, models=folder, url=server.url, key=KEY)
        facespan.env |= hub.env
        people = people_folder(tmp_path / "people")
        file = "hf://maker/faces/onnx/model.onnx"
        printed = facespan("models", "add", "wide", file, "--people", people, "--licence", "MIT")
        assert "BGR, from 0 to 1" in printed.stdout
        assert [line.split()[0] for line in printed.stdout.splitlines()[-2:]] == ["wide", "sface"]
        listed = [
            (m["name"], m["dimension"], m["licence"]) for m in facespan.json("models", "list")
        ]
        assert listed == [("sface", 128, "Apache-2.0"), ("wide", 512, "MIT")]

        gallery = new_gallery(server.client, model="wide")
        ada, bob, stranger = list(datasets.lfw_sets().values())[:3]
        enrolled = gallery.enroll("ada", [*ada[:4], bob[0]])
        assert [each.status for each in enrolled.inputs] == ["used"] * 4 + ["other_person"]
        assert gallery.identify(ada[4:7]).subject == "ada"
        assert gallery.identify(stranger[:3]).subject is None
        gallery.enroll("speaker", datasets.grid_clips()[0])
        crowd = gallery.identify_all([*ada[4:6], *bob[1:3], datasets.grid_clips()[0]])
        named = {p.subject: {each.index for each in p.sightings} for p in crowd.people if p.subject}
        assert named == {"ada": {0, 1}, "speaker": {4}}


def mean_colours():
    pool = helper.make_node(
        "AveragePool", ["x"], ["cells"], kernel_shape=[28, 28], strides=[28, 28]
    )
    return small_model([pool, helper.make_node("Flatten", ["cells"], ["y"])], [1, 3, 112, 112])


def with_external_data():
    model = onnx.load(SECOND_MODEL_FILE)
    weights = next(each for each in model.graph.initializer if each.raw_data)
    external_data_helper.set_external_data(weights, "new.onnx.data")
    weights.ClearField("raw_data")
    return model.SerializeToString()


@pytest.mark.parametrize(
    ("content", "people", "reason"),
    [
        (mean_colours, 60, "cannot tell these people apart"),
        (SECOND_MODEL_FILE.read_bytes, 10, "at least 50 people"),
        (lambda: b"<html>Sign in to download</html>", 1, "not an ONNX file"),
        (with_external_data, 1, "onnx.save(onnx.load("),
        (lambda: small_model([helper.make_node("Relu", ["x"], ["y"])], [1, 80]), 1, "square"),
        (lambda: small_model([helper.make_node("Relu", ["x"], ["y"])], [1, 3, 8, 8]), 1, "vector"),
    ],
)
def test_a_refusal_gives_the_reason_and_writes_nothing(
    tmp_path, models, data, content, people, reason
):
    folder = copy_of_models(tmp_path / "models")
    before = set(folder.iterdir())
    (tmp_path / "new.onnx").write_bytes(content())
    people_folder(tmp_path / "people", people)
    facespan = Shell(tmp_path, models=folder)
    assert (
        reason in facespan("models", "add", "new", "new.onnx", "--people", "people", code=2).stderr
    )
    assert set(folder.iterdir()) == before


@pytest.mark.parametrize(("name", "code"), [(SECOND_MODEL, 5), ("minifasnet_v2", 5), ("../up", 2)])
def test_no_name_replaces_a_file(tmp_path, two_models, name, code):
    facespan = Shell(tmp_path, models=two_models)
    refusal = facespan("models", "add", name, SECOND_MODEL_FILE, "--people", ".", code=code)
    assert "name" in refusal.stderr
