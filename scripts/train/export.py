"""The weights as the two ONNX graphs that play, and those graphs as weights again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, load_from_string, numpy_helper

from crucible.pilots.net.layout import TEAM, TRUTH_WIDTH, WIDTH
from crucible.pilots.net.network import Judgement
from scripts.train import model
from scripts.train.model import ROW, SHAPES, STEP, TRUNK, Weights

Graphs = dict[str, NDArray[np.uint8]]

_OPSET, _IR_VERSION = 17, 8
_ONNXRUNTIMES_OWN = "com.microsoft"  # Operators that are not in the standard.
_INPUT_ZERO = np.uint8(128)  # Products are quickest with unsigned inputs.


def graphs_of(weights: Weights) -> Graphs:
    """As `Network` takes them."""
    policy, critic = _Graph(weights), _Graph(weights)
    judged = model.policy(policy, policy.signed_input("inputs", WIDTH))
    trunk, team = critic.input("trunk", TRUNK), critic.input("team", TEAM, ROW)
    odds = model.critic(critic, trunk, team, critic.signed_input("truth", TEAM, TRUTH_WIDTH))
    return {
        "policy": policy.finish(dict(zip(Judgement._fields, judged, strict=True))),
        "critic": critic.finish({"odds": odds}),
    }


def weights_of(graphs: Mapping[str, NDArray[Any]]) -> Weights:
    """As they were rounded for play."""
    stored = {
        each.name: numpy_helper.to_array(each)
        for name in ("policy", "critic")
        for each in load_from_string(graphs[name].tobytes()).graph.initializer
    }
    return {name: stored[name] * stored[f"{name}.step"] for name in SHAPES}


class _Kind(Enum):
    INPUT = auto()  # A byte, in steps of `STEP` from `_INPUT_ZERO`.
    ACTIVATION = auto()  # A byte, in steps of `STEP`.
    FLOAT = auto()


@dataclass(frozen=True)
class Node:
    """A value in a graph. It has the few methods of a torch tensor that the model calls."""

    graph: "_Graph"
    name: str
    kind: _Kind

    def split(self, sizes: list[int], axis: int) -> list["Node"]:
        names = self.graph.apply("Split", [self, np.array(sizes)], len(sizes), axis=axis)
        return [replace(self, name=name) for name in names]

    def reshape(self, *shape: int) -> "Node":
        return self.then("Reshape", np.array(shape))

    def amax(self, axis: int) -> "Node":
        return self.then("ReduceMax", axes=[axis], keepdims=0)

    def sum(self, axis: int) -> "Node":
        return self.as_float().then("ReduceSum", np.array([axis]), keepdims=0)

    def __add__(self, other: "Node") -> "Node":
        return self.as_float().then("Add", other.as_float())

    def __sub__(self, other: "Node") -> "Node":
        return self.as_float().then("Sub", other.as_float())

    def __mul__(self, factor: float) -> "Node":
        return self.as_float().then("Mul", np.float32(factor))

    def as_float(self) -> "Node":
        if self.kind is _Kind.FLOAT:
            return self
        return replace(self.then("DequantizeLinear", np.float32(STEP)), kind=_Kind.FLOAT)

    def then(self, operator: str, *others: Any, **attributes: Any) -> "Node":
        return replace(self, name=self.graph.apply(operator, [self, *others], 1, **attributes)[0])


class _Graph:
    """It has the model's Layers, and writes down what is done with them."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: dict[str, Any] = {}

    def input(self, name: str, *shape: int) -> Node:
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.UINT8, [None, *shape]))
        return Node(self, name, _Kind.ACTIVATION)

    def signed_input(self, name: str, *shape: int) -> Node:
        return replace(self.input(name, *shape).then("Add", _INPUT_ZERO), kind=_Kind.INPUT)

    def linear(self, name: str, inputs: Node) -> Node:
        steps, step = model.quantised(self._weights[name])
        matrix = Node(self, self._constant(steps.astype(np.int8), name), _Kind.FLOAT)
        scale = Node(self, self._constant(step, f"{name}.step"), _Kind.FLOAT)
        zero = _INPUT_ZERO if inputs.kind is _Kind.INPUT else np.uint8(0)
        others = (matrix, np.float32(STEP), scale, zero)
        sums = inputs.then("MatMulIntegerToFloat", *others, domain=_ONNXRUNTIMES_OWN)
        return replace(sums, kind=_Kind.FLOAT)

    def activate(self, sums: Node) -> Node:
        return replace(sums.then("QuantizeLinear", np.float32(STEP)), kind=_Kind.ACTIVATION)

    def join(self, parts: Sequence[Node]) -> Node:
        return parts[0].then("Concat", *parts[1:], axis=1)

    def apply(self, operator: str, inputs: list[Any], outputs: int, **attributes: Any) -> list[str]:
        given = [each.name if isinstance(each, Node) else self._constant(each) for each in inputs]
        made = [f"{operator}{len(self._nodes)}.{number}" for number in range(outputs)]
        self._nodes.append(helper.make_node(operator, given, made, **attributes))
        return made

    def finish(self, outputs: Mapping[str, Node]) -> NDArray[np.uint8]:
        results = []
        for name, node in outputs.items():
            self._nodes.append(helper.make_node("Identity", [node.name], [name]))
            kind = TensorProto.FLOAT if node.kind is _Kind.FLOAT else TensorProto.UINT8
            results.append(helper.make_tensor_value_info(name, kind, None))
        constants = [*self._constants.values()]
        graph = helper.make_graph(self._nodes, "net", self._inputs, results, constants)
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_ONNXRUNTIMES_OWN, 1)]
        whole = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        return np.frombuffer(whole.SerializeToString(), np.uint8)

    def _constant(self, value: Any, name: str = "") -> str:
        name = name or f"constant{len(self._constants)}"
        self._constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name
