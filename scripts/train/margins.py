"""Fitting `search`'s two margins to the weights.

In positions from battles between training Teams, `net`'s favourite meets each of its next three
options: in a few short rollouts, as in `search`'s first round, and then in long ones that stand for
the truth.
"""

import math
from collections.abc import Iterator
from statistics import fmean

import pandas as pd
from statsmodels.regression.linear_model import OLS

from crucible import Team
from crucible.dex.view import View
from crucible.pilots.search.lookahead import DEFAULT_STEPS
from crucible.pilots.search.rollouts import Rollouts, depth_for, stakes
from scripts.common import bouts

OPTIONS, SHORT_WORLDS = 4, 4
LONG_WORLDS, LONG_DEPTH = 2, 10
NEAR = 8.0  # Points of score. An option further behind than this is seldom chosen.
ROUT = 0.4  # Of the stakes. So wide a gap decides the choice, whatever the margins are.


def fitted(teams: list[Team], battles: int) -> dict[str, float]:
    rows = bouts.sampled(teams, battles, "search", lambda bout: gaps(bout.p1.view))
    table = pd.DataFrame(rows, columns=["battle", "won", "score", "short", "long"])
    table = table[table["short"].abs() < ROUT]
    score, short = OLS(table["long"], table[["score", "short"]]).fit().params
    trust = score / short * math.sqrt(SHORT_WORLDS)
    lead = table["short"] * math.sqrt(SHORT_WORLDS) + trust * table["score"]
    return {"trust": trust, "clear_lead": 2 * lead.std()}


def gaps(view: View) -> Iterator[tuple[float, float, float]]:
    """Of each option from the favourite: in score, and in its short and its long rollouts."""
    rollouts = Rollouts(view)
    rollouts.begin()
    ranked = sorted(rollouts.priors, key=rollouts.priors.__getitem__, reverse=True)[:OPTIONS]
    scores = [rollouts.priors[action] - rollouts.priors[ranked[0]] for action in ranked]
    actions = [action for action, score in zip(ranked, scores, strict=True) if score > -NEAR]
    if len(actions) > 1 and 0.1 < rollouts.chance < 0.9:
        short = _means(rollouts, actions, SHORT_WORLDS, depth_for(DEFAULT_STEPS))
        long = _means(rollouts, actions, LONG_WORLDS, LONG_DEPTH)
        for at in range(1, len(actions)):
            yield scores[at], short[at] - short[0], long[at] - long[0]


def _means(rollouts: Rollouts, actions: list[int], worlds: int, depth: int) -> list[float]:
    """Each action's, as a share of the position's stakes."""
    played = rollouts.play(actions, worlds, depth)
    return [fmean(rollout.chance for rollout in each) / stakes(rollouts.chance) for each in played]
