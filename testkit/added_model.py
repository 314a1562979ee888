"""A models folder to which the second embedder has been added as a user would add it."""

import shutil
from pathlib import Path

import filelock
import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from testkit import datasets
from testkit.embeddings import SECOND_MODEL, SECOND_MODEL_FILE
from testkit.shell import Shell

FITTED_PEOPLE, PHOTOS_EACH = 60, 3


def people_folder(folder, people=FITTED_PEOPLE):
    """People of CFP, so that tests on LFW are outside the fit."""
    for person, photos in list(datasets.cfp_frontals().items())[:people]:
        (folder / person).mkdir(parents=True)
        for photo in photos[:PHOTOS_EACH]:
            shutil.copyfile(photo, folder / person / photo.name)
    return folder


def copy_of_models(folder):
    """A writable copy of the built-in models' folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in datasets.MODELS.glob("*.onnx"):
        shutil.copyfile(file, folder / file.name)
    return folder


def add_second_model(folder: Path) -> Path:
    """Makes `folder` a models folder."""
    people = people_folder(copy_of_models(folder) / "people")
    Shell(folder, models=folder)(
        "models", "add", SECOND_MODEL, SECOND_MODEL_FILE, "--people", people
    )
    return folder


@pytest.fixture(scope="session")
def two_models(tmp_path_factory, worker_id, models, data):
    """Fitting takes a while, so the processes of one test run share the result."""
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "two-models"
    with filelock.FileLock(f"{folder}.lock"):
        return folder if folder.exists() else add_second_model(folder)


def variant():
    """The second embedder as one that takes BGR in 0..1, and gives 512 unnormalised values."""
    model = onnx.load(SECOND_MODEL_FILE)
    graph = model.graph
    unnormalised = graph.node.pop().input[0]
    projection = np.linalg.qr(np.random.default_rng(0).normal(size=(512, 192)))[0].T
    constants = {
        "reversed": np.array([2, 1, 0]),
        "gain": np.float32(255 / 128),
        "offset": np.float32(127.5 / 128),
        "projection": projection.astype(np.float32),
    }
    graph.initializer.extend(
        numpy_helper.from_array(np.asarray(v), k) for k, v in constants.items()
    )
    before = [
        helper.make_node("Gather", ["bgr", "reversed"], ["rgb"], axis=1),
        helper.make_node("Mul", ["rgb", "gain"], ["scaled"]),
        helper.make_node("Sub", ["scaled", "offset"], [graph.input[0].name]),
    ]
    for node in reversed(before):
        graph.node.insert(0, node)
    graph.node.append(helper.make_node("MatMul", [unnormalised, "projection"], ["embedding"]))
    graph.input[0].name = "bgr"
    graph.output[0].type.tensor_type.shape.dim[1].dim_value = 512
    return model.SerializeToString()


def small_model(nodes, shape, constants=None):
    """A file with these nodes, from the input `x` to the output `y`."""
    source = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, shape)
    result = helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, None)
    stored = [numpy_helper.from_array(value, name) for name, value in (constants or {}).items()]
    graph = helper.make_graph(nodes, "test", [source], [result], stored)
    versions = [helper.make_opsetid("", 17)]
    return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()
