"""SFace (Zhong et al. 2021), the default embedder, loaded into a form that runs faster.

The file has block-quantised weights, and a batch normalisation and a PReLU after every layer.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

import numpy as np
import onnx
from onnx import helper

from facespan import workers
from facespan.models.chip import CHIP_SIDE
from facespan.models.graphs import Graph, Stored, stored_arrays
from facespan.models.runtime import Array, Device, Network

# Layers with this many input channels do most of the arithmetic, and run in 8 bits. That turns a
# vector by about 0.05 radians, a tenth of what lies between two good photos of one person.
WIDE_CHANNELS = 512
MAX_INT8 = 127
# The narrow layers make one row for each 8 of a chip, from the rows that are up to 15 away. So two
# cores can each take a part of the chip, and drop the rows of their results that lie near the cut.
UPPER_ROWS, LOWER_ROWS = 72, 64

AddProduct = Callable[[Graph, str, Array, Array], str]


@dataclass
class Layer:
    """Computes relu(y) + leak * y, where y is the convolution with `kernel`, plus `shift`."""

    kernel: Array
    shift: Array
    leak: Array
    geometry: list[onnx.AttributeProto]

    @property
    def is_wide(self) -> bool:
        return bool(self.kernel.shape[1] >= WIDE_CHANNELS)


@dataclass(frozen=True)
class SFace:
    """It takes values in -1..1, where the file takes 0..255."""

    narrow: dict[int, Network]
    """The first layers, by their input's rows. With a fixed size, the runtime fuses more steps."""
    wide: Network

    def __call__(self, chips: Array) -> Array:
        """The same result whether or not a second core helps.

        The runtime's own threads gain nothing here, since they meet after each small layer.
        """
        if not (UPPER_ROWS in self.narrow and workers.idle_cores()):
            return self.wide(self.narrow[CHIP_SIDE](chips))
        lower = workers.start(partial(self.narrow[LOWER_ROWS], chips[:, :, -LOWER_ROWS:]))
        upper = self.narrow[UPPER_ROWS](chips[:, :, :UPPER_ROWS])
        return self.wide(np.concatenate([upper[:, :, :-1], lower()[:, :, 2:]], axis=2))


def load(model_file: bytes, device: Device) -> SFace:
    # 8-bit layers choose one scale for a whole batch, so a face would depend on its neighbours.
    add_product = _add_product_in_8_bits if device.batch_size == 1 else _add_product
    source = onnx.load_from_string(model_file).graph
    stored = stored_arrays(source)
    norms = {
        node.output[0]: _normalisation(node, stored)
        for node in source.node
        if node.op_type == "BatchNormalization"
    }
    layers, carried = _layers(source, stored, norms)
    narrow = list(takewhile(lambda layer: not layer.is_wide, layers))[:-1]
    graph = Graph()
    value = _add_layers(graph, layers[len(narrow) :], add_product)

    weights = _dequantised("pre_fc1_weight", stored)
    cells = weights.shape[1] // len(carried)
    (gain_in, shift_in), (gain_out, shift_out) = norms["bn1"], norms["fc1"]
    bias = _dequantised("pre_fc1_bias", stored) + weights @ np.repeat(shift_in, cells)
    weights *= np.repeat(gain_in * carried, cells)
    weights *= gain_out[:, None]
    add_product(graph, graph.add("Flatten", value), weights, bias * gain_out + shift_out)
    batch: int | str = 1 if device.batch_size == 1 else "batch"

    def narrow_network(rows: int) -> Network:
        _add_layers(first := Graph(), narrow, add_product)
        return first.network([batch, 3, rows, CHIP_SIDE], device)

    heights = (CHIP_SIDE, UPPER_ROWS, LOWER_ROWS) if batch == 1 else (CHIP_SIDE,)
    return SFace(
        {rows: narrow_network(rows) for rows in heights},
        graph.network([batch, WIDE_CHANNELS, CHIP_SIDE // 8, CHIP_SIDE // 8], device),
    )


def _layers(
    source: onnx.GraphProto, stored: Stored, norms: dict[str, tuple[Array, Array]]
) -> tuple[list[Layer], Array]:
    """The layers, and the factor by which each channel of the last is still to be multiplied.

    Each PReLU becomes (1 - slope) * (relu(y) + slope / (1 - slope) * y), and the first factor is
    carried into the next layer's kernel. That is one step fewer than `graphs.adapted` takes.
    """
    layers: list[Layer] = []
    carried = np.ones(3, np.float32)
    for node in (node for node in source.node if node.op_type == "Conv"):
        name = node.output[0].removesuffix("_conv2d")
        gain, shift = norms[f"{name}_batchnorm"]
        kernel = _dequantised(f"{name}_conv2d_weight", stored) * gain[:, None, None, None]
        depthwise = kernel.shape[1] == 1
        kernel *= carried.reshape((-1, 1, 1, 1) if depthwise else (1, -1, 1, 1))
        slope = stored[f"{name}_relu_gamma"].ravel()
        carried = 1 - slope
        layers.append(Layer(kernel, shift, slope / carried, list(node.attribute)))
        if layers[-1].is_wide:
            _balance(*layers[-2:])
    return layers, carried


def _balance(before: Layer, wide: Layer) -> None:
    """Share each channel's scale between its values and its weights, so that both round well."""
    share = np.sqrt(np.linalg.norm(wide.kernel, axis=0))
    wide.kernel /= share
    before.kernel *= share[..., None]
    before.shift *= share.ravel()


def _add_layers(graph: Graph, layers: list[Layer], add_product: AddProduct) -> str:
    value = graph.INPUT
    for layer in layers:
        value = _add_layer(graph, value, layer, add_product)
    return value


def _add_layer(graph: Graph, value: str, layer: Layer, add_product: AddProduct) -> str:
    if layer.is_wide:
        value = graph.add("Transpose", value, perm=[0, 2, 3, 1])
        value = add_product(graph, value, layer.kernel[:, :, 0, 0], layer.shift)
        value = graph.add("Add", graph.add("Relu", value), graph.add("Mul", value, layer.leak))
        return graph.add("Transpose", value, perm=[0, 3, 1, 2])
    geometry = {each.name: helper.get_attribute_value(each) for each in layer.geometry}
    value = graph.add("Conv", value, layer.kernel, layer.shift, **geometry)
    # As a convolution, the product stays in the runtime's blocked memory layout.
    leaked = graph.add("Conv", value, layer.leak[:, None, None, None], group=len(layer.leak))
    return graph.add("Add", graph.add("Relu", value), leaked)


def _add_product(graph: Graph, value: str, weights: Array, bias: Array) -> str:
    return graph.add("Add", graph.add("MatMul", value, weights.T), bias)


def _add_product_in_8_bits(graph: Graph, value: str, weights: Array, bias: Array) -> str:
    """value @ weights.T + bias in 8 bits. Each image sets its own scale, so none is fitted."""
    steps = np.maximum(weights.max(axis=1), -weights.min(axis=1)) / MAX_INT8
    weights /= steps[:, None]
    levels = np.rint(weights, out=weights).astype(np.int8).T
    return graph.add("DynamicQuantizeMatMul", value, levels, steps, "", bias, domain=graph.EXTRAS)


def _normalisation(node: onnx.NodeProto, stored: Stored) -> tuple[Array, Array]:
    """A batch normalisation as a gain and a shift for each channel."""
    gamma, beta, mean, variance = (stored[name] for name in node.input[1:])
    gain = gamma / np.sqrt(variance + helper.get_node_attr_value(node, "epsilon"))
    return gain, beta - gain * mean


def _dequantised(name: str, stored: Stored) -> Array:
    levels, scales = stored[f"{name}_quantized"], stored[f"{name}_scales"]
    blocks = levels.reshape(*scales.shape, -1).astype(np.float32)
    blocks -= stored[f"{name}_zero_point"][..., None]
    blocks *= scales[..., None]
    return blocks.reshape(tuple(stored.get(f"{name}_shape", levels.shape)))
