"""`compare`'s verdicts, on outcomes whose truth is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crucible.stats.sequential import judge, least_budget
from scripts.validate import verdicts


@pytest.mark.slow
def test_equal_variants_are_seldom_called_unequal():
    assert verdicts.false_calls(500) <= 0.06


def test_a_gain_of_three_points_is_found():
    assert verdicts.gains_found(200) >= 0.98


def test_the_intervals_hold_together():
    gains = [0.04, 0.015, 0, -0.02, -0.1]
    streams = (zip(gains, verdicts.stream(gains, seed), strict=True) for seed in range(200))
    held = [all(j.difference.low <= g <= j.difference.high for g, j in each) for each in streams]
    assert np.mean(held) >= 0.95


def test_a_clear_loser_is_dropped_early():
    loser, contender = verdicts.stream([-0.2, 0.01], 0)
    assert loser.verdict == "worse"
    assert loser.difference.battles < contender.difference.battles / 20


def test_a_change_that_seldom_matters_is_not_taken_for_none():
    def play(teams, each):
        scores = np.zeros((2, 1, each))
        scores[1, 0, 600::20] = 1  # After the first look has seen nothing.
        return scores

    assert judge(play, 1, np.ones(1), budget=50_000, margin=0.01)[0].verdict == "better"


def test_weights_count_and_failed_battles_do_not():
    def play(teams, each):
        scores = np.zeros((2, 3, each))
        scores[1, 0], scores[1, 0, ::2], scores[0, 2] = 1, np.nan, np.nan
        return scores

    found = judge(play, 1, np.array([3.0, 1.0, 5.0]), budget=600, margin=0.01)[0].difference
    assert (found.mean, found.battles) == (pytest.approx(0.75), 150)


@given(st.integers(1, 12), st.integers(1, 40), st.integers(0, 20_000))
def test_the_budget_is_never_passed(variants, opponents, spare):
    budget, played, draws = least_budget(variants, opponents) + spare, {}, np.random.default_rng(0)

    def play(teams, each):
        assert each % 2 == 0
        played.update(dict.fromkeys(teams, each * opponents))
        return draws.integers(0, 2, (len(teams), opponents, each)).astype(float)

    assert len(judge(play, variants, np.ones(opponents), budget=budget, margin=0.01)) == variants
    assert sum(played.values()) <= budget
