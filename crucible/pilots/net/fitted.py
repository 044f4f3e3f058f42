"""The numbers that rest on the weights. scripts/train/refit.py writes them to `fitted.json`."""

import json
from importlib.resources import files
from typing import Final

from crucible.sets.odds import chance_from

_FITTED: Final = json.loads(files("crucible.pilots.net").joinpath("fitted.json").read_bytes())

# The network learns from battles in which it tries poor options on purpose. In play it does not,
# so a lead holds more often than it has learnt to expect. Its log-odds are multiplied by this.
FIRMNESS: Final[float] = _FITTED["firmness"]

# `search`'s margins. Each is a chance of winning, beside one Rollout.
TRUST: Final[float] = _FITTED["trust"]  # What a point of the network's score counts as.
CLEAR_LEAD: Final[float] = _FITTED["clear_lead"]  # More Rollouts would seldom overturn it.

# Of the network's judgement of a short battle.
OPENING_VARIANCE: Final[float] = _FITTED["opening_variance"]
MIDGAME_VARIANCE: Final[float] = _FITTED["midgame_variance"]


def chance_in_play(log_odds: float) -> float:
    """Of winning, from either of the network's forecasts of it."""
    return chance_from(FIRMNESS * log_odds)
