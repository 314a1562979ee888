"""Putting ONNX graphs together. Imported on first use, since onnx is slow to load."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from facespan.models.runtime import Array, Network

Stored = dict[str, Array]


class Graph:
    INPUT = "input"
    EXTRAS = "com.microsoft"
    """The domain of the runtime's own operators."""

    def __init__(
        self, nodes: Iterable[onnx.NodeProto] = (), constants: Iterable[onnx.TensorProto] = ()
    ) -> None:
        versions = [helper.make_opsetid("", 11), helper.make_opsetid(self.EXTRAS, 1)]
        graph = helper.make_graph(list(nodes), "rebuilt", [], [], list(constants))
        self._model = helper.make_model(graph, opset_imports=versions, ir_version=6)

    def add(self, operator: str, *inputs: str | NDArray[np.generic], **attributes: Any) -> str:
        """Add a node on named values and constants, and give the name of its result."""
        graph = self._model.graph
        result = f"step{len(graph.node)}"
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        graph.node.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def network(self, shape: Sequence[int | str]) -> Network:
        """Takes an input of this shape, and gives the last node's result."""
        graph, kind = self._model.graph, onnx.TensorProto.FLOAT
        graph.input.append(helper.make_tensor_value_info(self.INPUT, kind, shape))
        graph.output.append(helper.make_tensor_value_info(graph.node[-1].output[0], kind, None))
        return Network(self._model.SerializeToString())

    def _constant(self, values: NDArray[np.generic]) -> str:
        constants = self._model.graph.initializer
        constants.append(numpy_helper.from_array(values, f"constant{len(constants)}"))
        return str(constants[-1].name)


def stored_arrays(source: onnx.GraphProto) -> Stored:
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in source.initializer}


def yunet(model_file: bytes, strides: Sequence[int]) -> Network:
    """YuNet for any size of image, giving one row for each cell of each stride's grid.

    A row holds two scores, the box's centre and log size, and five landmarks.
    """
    source = onnx.load_from_string(model_file).graph
    graph = Graph(source.node, source.initializer)
    heads = ("cls", "obj", "bbox", "kps")
    grids = [graph.add("Concat", *(f"{head}_{s}" for head in heads), axis=2) for s in strides]
    graph.add("Concat", *grids, axis=1)
    return graph.network([1, 3, "height", "width"])
