"""Builds and adapts ONNX graphs. Imported on first use, since onnx is slow to load."""

import math
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from facespan.models.runtime import CPU, Array, Device, Network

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

    def network(self, shape: Sequence[int | str], device: Device = CPU) -> Network:
        """The network that takes an input of this shape, and gives the last node's result."""
        graph, kind = self._model.graph, onnx.TensorProto.FLOAT
        graph.input.append(helper.make_tensor_value_info(self.INPUT, kind, shape))
        graph.output.append(helper.make_tensor_value_info(graph.node[-1].output[0], kind, None))
        return Network(self._model.SerializeToString(), device)

    def _constant(self, values: NDArray[np.generic]) -> str:
        constants = self._model.graph.initializer
        constants.append(numpy_helper.from_array(values, f"constant{len(constants)}"))
        return str(constants[-1].name)


def stored_arrays(source: onnx.GraphProto) -> Stored:
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in source.initializer}


def image_inputs(model: onnx.ModelProto) -> list[onnx.ValueInfoProto]:
    """The model's real inputs. Older exporters list the weights among them."""
    weights = {tensor.name for tensor in model.graph.initializer}
    return [each for each in model.graph.input if each.name not in weights]


def adapted(model_file: bytes, device: Device) -> Network:
    """Any network, adapted to the device without a change in what it computes."""
    model = onnx.load_from_string(model_file)
    graph = model.graph
    # The runtime does not optimise weights that are listed as inputs.
    inputs = image_inputs(model)
    del graph.input[:]
    graph.input.extend(inputs)
    model.ir_version = max(model.ir_version, 4)  # Before that, they had to be listed.
    if device.batch_size > 1:
        del graph.value_info[:]
        for value in (*graph.input, *graph.output):
            for first in value.type.tensor_type.shape.dim[:1]:
                first.dim_param = "batch"
    if device.provider == CPU.provider:
        _replace_prelus(graph)
    return Network(model.SerializeToString(), device)


def _replace_prelus(graph: onnx.GraphProto) -> None:
    """Compute each PReLU as slope * x + (1 - slope) * relu(x), with depthwise convolutions.

    Most face networks have a PReLU after every layer. The runtime's own is slow, and makes it
    leave its blocked memory layout, so this takes less than half the time on a processor.
    """
    stored = {tensor.name: tensor for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        slopes = stored.get(node.input[1]) if node.op_type == "PRelu" else None
        if slopes is None or not _is_per_channel(slopes):
            nodes.append(node)
            continue
        source, result = node.input[0], node.output[0]
        slope = numpy_helper.to_array(slopes).reshape(-1, 1, 1, 1)
        nodes.append(helper.make_node("Relu", [source], [f"{result}/relu"]))
        terms = {
            f"{result}/linear": (source, slope),
            f"{result}/rest": (f"{result}/relu", 1 - slope),
        }
        for term, (values, factors) in terms.items():
            graph.initializer.append(numpy_helper.from_array(factors, f"{term}/factors"))
            nodes.append(
                helper.make_node("Conv", [values, f"{term}/factors"], [term], group=len(slope))
            )
        nodes.append(helper.make_node("Add", list(terms), [result]))
    del graph.node[:]
    graph.node.extend(nodes)


def _is_per_channel(slopes: onnx.TensorProto) -> bool:
    """Whether there is one float32 slope for each channel of a (batch, channels, h, w) value."""
    shape = list(slopes.dims)
    is_column = len(shape) in (3, 4) and shape[-3] == math.prod(shape) > 1
    return is_column and slopes.data_type == onnx.TensorProto.FLOAT


def yunet(model_file: bytes, strides: Sequence[int]) -> Network:
    """YuNet for any size of image, giving one row for each cell of each stride's grid.

    A row holds the log-odds of two scores, the box's centre and log size, and five landmarks. The
    file has a head of two convolutions for each of these four, and they are joined into one.
    """
    source = onnx.load_from_string(model_file).graph
    stored = stored_arrays(source)
    body = list(takewhile(lambda node: "multi_level_cls" not in str(node.input), source.node))
    graph = Graph(body, source.initializer)

    def joined(level: int, name: str) -> Array:
        heads = ("cls", "obj", "bbox", "kps")
        return np.concatenate([stored[f"bbox_head.multi_level_{h}.{level}.{name}"] for h in heads])

    grids = []
    for level in range(len(strides)):
        first = f"bbox_head.multi_level_cls.{level}.conv1.weight"
        value = next(node.input[0] for node in source.node if first in node.input)
        value = graph.add("Conv", value, joined(level, "conv1.weight"), joined(level, "conv1.bias"))
        kernel, bias = joined(level, "conv2.weight"), joined(level, "conv2.bias")
        value = graph.add("Conv", value, kernel, bias, group=len(bias), pads=[1] * 4)
        value = graph.add("Transpose", value, perm=[0, 2, 3, 1])
        grids.append(graph.add("Reshape", value, np.array([1, -1, len(bias)], np.int64)))
    graph.add("Concat", *grids, axis=1)
    return graph.network([1, 3, "height", "width"])
