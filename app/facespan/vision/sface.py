"""SFace (Zhong et al. 2021), rebuilt from its pinned file into a form that runs faster.

The file stores block-quantised weights and a batch normalisation after every layer. Here the
weights are expanded once, and each normalisation is folded into the layer beside it.
"""

from dataclasses import dataclass

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Array = NDArray[np.float32]


@dataclass(frozen=True)
class SFace:
    """The convolutions as an ONNX model, and the linear layer that follows them.

    The linear layer holds two thirds of the weights, so it stays outside, where threads share it.
    """

    convolutions: bytes
    weights: Array
    bias: Array


def rebuild(model_file: bytes) -> SFace:
    graph = onnx.load_from_string(model_file).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    norms = {
        node.output[0]: _normalisation(node, stored)
        for node in graph.node
        if node.op_type == "BatchNormalization"
    }
    constants: dict[str, Array] = {}
    nodes, flow = [], "data"
    for node in (node for node in graph.node if node.op_type == "Conv"):
        layer = node.output[0].removesuffix("_conv2d")
        gain, shift = norms[f"{layer}_batchnorm"]
        kernel = _expanded(f"{layer}_conv2d_weight", stored) * gain[:, None, None, None]
        names = f"{layer}_kernel", f"{layer}_shift", f"{layer}_slope"
        constants.update(zip(names, (kernel, shift, stored[f"{layer}_relu_gamma"]), strict=True))
        convolution = helper.make_node("Conv", [flow, *names[:2]], node.output)
        convolution.attribute.extend(node.attribute)
        nodes += [convolution, helper.make_node("PRelu", [node.output[0], names[2]], [layer])]
        flow = layer
    folded = helper.make_graph(
        nodes,
        "sface",
        [helper.make_tensor_value_info("data", onnx.TensorProto.FLOAT, [1, 3, 112, 112])],
        [helper.make_tensor_value_info(flow, onnx.TensorProto.FLOAT, [1, 1024, 7, 7])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    model = helper.make_model(folded, opset_imports=[helper.make_opsetid("", 17)])

    weights = _expanded("pre_fc1_weight", stored)
    gain_in, shift_in = (np.repeat(values, 7 * 7) for values in norms["bn1"])
    gain_out, shift_out = norms["fc1"]
    bias = (_expanded("pre_fc1_bias", stored) + weights @ shift_in) * gain_out + shift_out
    weights *= gain_in
    weights *= gain_out[:, None]
    return SFace(model.SerializeToString(), weights, bias)


def _normalisation(node: onnx.NodeProto, stored: dict[str, Array]) -> tuple[Array, Array]:
    """A batch normalisation as a gain and a shift for each channel."""
    gamma, beta, mean, variance = (stored[name] for name in node.input[1:])
    gain = gamma / np.sqrt(variance + helper.get_node_attr_value(node, "epsilon"))
    return gain, beta - gain * mean


def _expanded(name: str, stored: dict[str, Array]) -> Array:
    levels, scales = stored[f"{name}_quantized"], stored[f"{name}_scales"]
    blocks = levels.reshape(*scales.shape, -1).astype(np.float32)
    blocks -= stored[f"{name}_zero_point"][..., None]
    blocks *= scales[..., None]
    return blocks.reshape(tuple(stored.get(f"{name}_shape", levels.shape)))
