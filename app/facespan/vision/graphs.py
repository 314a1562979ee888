"""The two pinned networks, rebuilt into forms that compute the same values faster."""

from dataclasses import dataclass

import numpy as np
import onnx
from onnx import helper, numpy_helper

from facespan.vision.runtime import Array, Network

Stored = dict[str, Array]


@dataclass(frozen=True)
class SFace:
    """The convolutions, and the linear layer that follows them.

    That layer holds two thirds of the weights. It stays outside the runtime, which would copy it.
    """

    convolutions: Network
    weights: Array
    bias: Array


def yunet(model_file: bytes, strides: tuple[int, ...]) -> Network:
    """YuNet for any size of image, giving one row for each cell of each stride's grid.

    A row holds two scores, the box's centre and log size, and five landmarks.
    """
    graph = onnx.load_from_string(model_file).graph
    heads = {f"rows_{s}": [f"cls_{s}", f"obj_{s}", f"bbox_{s}", f"kps_{s}"] for s in strides}
    nodes = [
        *graph.node,
        *(helper.make_node("Concat", parts, [rows], axis=2) for rows, parts in heads.items()),
        helper.make_node("Concat", list(heads), ["rows"], axis=1),
    ]
    return _network(nodes, _stored(graph), [1, 3, "height", "width"])


def sface(model_file: bytes) -> SFace:
    """SFace with its block-quantised weights expanded, and its normalisations folded into them.

    The runtime has no fast PReLU, and leaves its blocked memory layout for each one. So
    prelu(y) = (1 - slope) * (relu(y) + slope / (1 - slope) * y) takes its place, with the first
    factor carried into the next layer's weights. That makes the whole network three times as fast.
    """
    graph = onnx.load_from_string(model_file).graph
    stored = _stored(graph)
    norms = {
        node.output[0]: _normalisation(node, stored)
        for node in graph.node
        if node.op_type == "BatchNormalization"
    }
    constants: Stored = {}
    nodes, flow, carried = [], "input", np.ones(3, np.float32)
    for node in (node for node in graph.node if node.op_type == "Conv"):
        layer = node.output[0].removesuffix("_conv2d")
        gain, shift = norms[f"{layer}_batchnorm"]
        kernel = _expanded(f"{layer}_conv2d_weight", stored) * gain[:, None, None, None]
        depthwise = kernel.shape[1] == 1
        kernel *= carried.reshape((-1, 1, 1, 1) if depthwise else (1, -1, 1, 1))
        slope = stored[f"{layer}_relu_gamma"].ravel()
        carried = 1 - slope
        leak = (slope / carried)[:, None, None, None]
        constants |= {f"{layer}_kernel": kernel, f"{layer}_shift": shift, f"{layer}_leak": leak}
        convolution = helper.make_node("Conv", [flow, f"{layer}_kernel", f"{layer}_shift"], [layer])
        convolution.attribute.extend(node.attribute)
        flow = f"{layer}_out"
        nodes += [
            convolution,
            helper.make_node("Relu", [layer], [f"{layer}_relu"]),
            helper.make_node("Conv", [layer, f"{layer}_leak"], [f"{layer}_rest"], group=len(leak)),
            helper.make_node("Add", [f"{layer}_relu", f"{layer}_rest"], [flow]),
        ]
    convolutions = _network(nodes, constants, [1, 3, 112, 112])

    weights = _expanded("pre_fc1_weight", stored)
    cells = weights.shape[1] // len(carried)
    (gain_in, shift_in), (gain_out, shift_out) = norms["bn1"], norms["fc1"]
    bias = _expanded("pre_fc1_bias", stored) + weights @ np.repeat(shift_in, cells)
    weights *= np.repeat(gain_in * carried, cells)
    weights *= gain_out[:, None]
    return SFace(convolutions, weights, bias * gain_out + shift_out)


def _network(nodes: list[onnx.NodeProto], constants: Stored, shape: list[int | str]) -> Network:
    """The nodes as a model that takes `input` of this shape, and gives the last one's output."""
    graph = helper.make_graph(
        nodes,
        "rebuilt",
        [helper.make_tensor_value_info("input", onnx.TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info(nodes[-1].output[0], onnx.TensorProto.FLOAT, None)],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 11)])
    return Network(model.SerializeToString())


def _stored(graph: onnx.GraphProto) -> Stored:
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}


def _normalisation(node: onnx.NodeProto, stored: Stored) -> tuple[Array, Array]:
    """A batch normalisation as a gain and a shift for each channel."""
    gamma, beta, mean, variance = (stored[name] for name in node.input[1:])
    gain = gamma / np.sqrt(variance + helper.get_node_attr_value(node, "epsilon"))
    return gain, beta - gain * mean


def _expanded(name: str, stored: Stored) -> Array:
    levels, scales = stored[f"{name}_quantized"], stored[f"{name}_scales"]
    blocks = levels.reshape(*scales.shape, -1).astype(np.float32)
    blocks -= stored[f"{name}_zero_point"][..., None]
    blocks *= scales[..., None]
    return blocks.reshape(tuple(stored.get(f"{name}_shape", levels.shape)))
