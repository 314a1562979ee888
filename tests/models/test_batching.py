"""All that a GPU needs except its provider, which no test here runs."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from facespan.models.batching import Batcher
from facespan.models.embedder import Embedder
from facespan.models.files import ModelFiles
from facespan.models.runtime import CPU, CUDA
from testkit import datasets
from testkit.embeddings import SECOND_MODEL, embedder
from testkit.files import opened
from testkit.shell import Shell


def test_callers_that_wait_share_a_batch_and_get_their_own_rows():
    sizes, first_began, go_on = [], threading.Event(), threading.Event()

    def double(batch):
        sizes.append(len(batch))
        first_began.set()
        go_on.wait()
        return 2 * batch

    batcher = Batcher(double, batch_size=4)
    inputs = [np.arange(6.0).reshape(3, 2) + 10 * caller for caller in range(4)]
    with ThreadPoolExecutor(4) as pool:
        results = [pool.submit(batcher, inputs[0])]
        first_began.wait()
        results += [pool.submit(batcher, each) for each in inputs[1:]]
        while len(batcher._waiting) < 9:
            go_on.wait(0.001)
        go_on.set()
    assert sizes == [3, 4, 4, 1]
    assert all(
        (result.result() == 2 * own).all() for result, own in zip(results, inputs, strict=True)
    )


def test_a_failed_batch_fails_its_callers_only():
    batcher = Batcher(lambda batch: np.linalg.inv(batch), batch_size=4)
    with pytest.raises(np.linalg.LinAlgError):
        batcher(np.zeros((1, 2, 2)))
    assert (batcher(np.eye(2)[None]) == np.eye(2)).all()


@pytest.mark.parametrize(("model", "tolerance"), [("sface", 0.06), (SECOND_MODEL, 1e-4)])
def test_a_batch_gives_the_vectors_of_single_faces(models, data, model, tolerance):
    """The default model runs single faces in 8 bits, and batches in floats."""
    photos = datasets.lfw_singles()[:5]
    chips = [np.asarray(opened(p).crop((60, 60, 190, 190)).resize((112, 112))) for p in photos]
    single = embedder(model)
    device = replace(CUDA, provider=CPU.provider)
    batched = Embedder(single.card, ModelFiles(models), device, quality_model=embedder())
    assert batched.batch_size > len(chips)
    errors = np.linalg.norm(batched.directions(chips) - single.directions(chips), axis=1)
    assert errors.max() < tolerance


def test_a_missing_device_stops_the_server(tmp_path):
    facespan = Shell(tmp_path, device="cuda")
    facespan.env["CUDA_VISIBLE_DEVICES"] = ""
    refusal = facespan("serve", "--port", 0, code=3)
    assert "onnxruntime-gpu" in refusal.stderr
