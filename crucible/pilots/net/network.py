"""The network: from the inputs, a score for each option and the chance of winning.

The weights file holds it as two ONNX graphs, which scripts/train/model.py describes. Equal inputs
give equal outputs on any machine and in any batch, since every sum is one of whole numbers.
"""

import os
from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crucible.pilots.net.layout import TEAM, TRUTH_WIDTH, WIDTH

Bytes = bytes | bytearray | NDArray[np.int8]


class Judgement(NamedTuple):
    """Each has a row for each decision."""

    scores: NDArray[np.float32]  # Each option's. Their softmax is the policy.
    forecasts: NDArray[np.float32]  # The log-odds of winning, and that the foe now switches.
    trunk: NDArray[np.uint8]  # These two are for the critic.
    team: NDArray[np.uint8]

    @property
    def value(self) -> NDArray[np.float32]:
        return self.forecasts[:, 0]


class Network:
    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._policy = _session(weights["policy"])
        self._critic_graph = weights["critic"]

    def judge(self, inputs: Bytes) -> Judgement:
        """`inputs` has `WIDTH` signed bytes for each decision."""
        rows = np.frombuffer(inputs, np.uint8).reshape(-1, WIDTH)
        return Judgement(*self._policy.run(None, {"inputs": rows}))

    def judge_both(self, judged: Judgement, truth: Bytes) -> NDArray[np.float32]:
        """The critic: from the two sides of each battle in turn, the log-odds that the first wins.

        It sees both Teams as they are, so it is for training and for imagined battles only. A
        second column counts a win for less the later it comes, which only training reads.
        """
        rows = np.frombuffer(truth, np.uint8).reshape(-1, TEAM, TRUTH_WIDTH)
        [odds] = self._critic.run(None, {"trunk": judged.trunk, "team": judged.team, "truth": rows})
        return np.asarray(odds)

    @cached_property
    def _critic(self) -> Any:
        return _session(self._critic_graph)


@cache
def shipped() -> Network:
    with files("crucible.pilots.net").joinpath("weights.npz").open("rb") as file:
        return Network(np.load(file))


def _session(graph: NDArray[np.uint8]) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or else it reports its use to its makers.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every size of batch.
    # A rewritten graph might round differently from one release or processor to the next.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph.tobytes(), options, ["CPUExecutionProvider"])
