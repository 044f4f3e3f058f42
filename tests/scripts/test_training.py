"""The trainer, on a few battles: it learns, it resumes exactly, and what it saves can play."""

import json
import os
import re
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from helpers.paths import ROOT

from crucible.pilots.net.network import Network
from scripts.train.config import LONG_RUN

SMALL = {"battles": 4, "battles_a_pairing": 2, "minibatch_size": 256, "trial_battles": 4}
SMALL |= {"warmup_updates": 1}

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("compiled"),
    pytest.mark.skipif(
        not (find_spec("torch") or os.environ.get("CRUCIBLE_REQUIRE_TRAINER")),
        reason="no torch: install the train extra",
    ),
]


def train(out, decisions, *options):
    """To go on for longer, one edits the run's own copy of the configuration."""
    text = LONG_RUN.read_text(encoding="utf-8")
    for name, value in (SMALL | {"until": decisions / 1e6}).items():
        text = re.sub(rf"(?m)^{name} = .*$", f"{name} = {value}", text)
    config = out / "config.toml" if out.exists() else out.with_suffix(".toml")
    config.write_text(text, encoding="utf-8")
    words = ["-m", "scripts.train", "--out", out, "--config", config, *options]
    subprocess.run([sys.executable, *map(str, words)], cwd=ROOT, check=True)
    return dict(np.load(out / "weights.npz"))


def log_of(out):
    return [json.loads(line) for line in (out / "log.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    out = tmp_path_factory.mktemp("training") / "whole"
    return out, train(out, 4000, "--fresh", "--actors", 2)


def test_it_learns_and_logs_what_it_did(whole):
    log = log_of(whole[0])
    assert [row["decisions"] for row in log] == sorted({row["decisions"] for row in log})
    assert log[-1]["decisions"] == whole[1]["decisions"] >= 4000
    assert log[-1]["foe_switch_loss"] < log[0]["foe_switch_loss"]
    assert log[0]["approx_kl"] < 1e-4  # The first update sees just the policy that played.
    assert log[-1]["approx_kl"] > log[0]["approx_kl"]
    assert {"entropy", "explained_variance", "against_rules", "against_earlier"} <= log[-1].keys()


def test_a_run_that_is_resumed_gives_the_same_weights(whole, tmp_path):
    half = train(tmp_path / "run", 1500, "--fresh", "--actors", 1)
    resumed = train(tmp_path / "run", 4000, "--actors", 1)
    for graph in ("policy", "critic"):
        assert half[graph].tobytes() != resumed[graph].tobytes() == whole[1][graph].tobytes()


def test_its_weights_play_as_it_says_and_a_run_can_go_on_from_them_alone(whole, tmp_path):
    out, stored = whole
    scores = Network(stored).judge(stored["sample_inputs"]).scores
    assert scores == pytest.approx(stored["sample_scores"], abs=0.2 * float(scores.std()))

    later = train(tmp_path / "run", stored["decisions"] + 1, "--start", out / "weights.npz")
    assert later["decisions"] > stored["decisions"]
    after = Network(later).judge(stored["sample_inputs"]).scores
    assert np.corrcoef(scores.ravel(), after.ravel())[0, 1] > 0.8
