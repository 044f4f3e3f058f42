"""A round robin's equilibrium, and its circles."""

import numpy as np
import pytest
from helpers.samples import Document
from helpers.tiny import member, round_robin
from hypothesis import given
from hypothesis import strategies as st

from crucible.stats.equilibrium import equilibrium

CIRCLE = {
    "fire": member("Charizard", "Blaze", "Flamethrower", evs="252 SpA"),
    "water": member("Blastoise", "Torrent", "Surf", evs="252 SpA"),
    "grass": member("Venusaur", "Overgrow", "Razor Leaf", evs="252 SpA"),
    "karp": member("Magikarp", "Swift Swim", "Tackle"),
}


def shares(teams):
    result = round_robin(teams, arena="engine", pilot="rules", battles=20)
    return result, result.strength.set_index("team")[["share", "share_low", "share_high", "in_mix"]]


def test_three_teams_in_a_circle_share_the_field_and_the_page_shows_it(tmp_path):
    result, table = shares(CIRCLE)
    assert list(table["share"][["fire", "water", "grass"]]) == pytest.approx([1 / 3] * 3, abs=0.1)
    assert list(table.loc["karp"]) == [0, 0, 0, 0]
    assert (table["in_mix"].drop("karp") == 1).all()
    assert (table["share_low"] < table["share_high"]).drop("karp").all()
    result.report(tmp_path / "page.html")
    text = Document(tmp_path / "page.html").text
    assert "fire beats grass (100%), which beats water" in text
    assert "The mix that no Team here beats" in text


def test_copies_split_a_share_and_move_no_other():
    _, alone = shares(CIRCLE)
    _, copied = shares(CIRCLE | {"fire 2": CIRCLE["fire"], "karp 2": CIRCLE["karp"]})
    assert copied.loc[["water", "grass"]].equals(alone.loc[["water", "grass"]])
    assert copied["share"]["fire"] == copied["share"]["fire 2"] == alone["share"]["fire"] / 2


@given(count=st.integers(1, 30), battles=st.sampled_from([1, 2, 100]), seed=st.integers(0, 999))
def test_no_team_beats_the_mix(count, battles, seed):
    edges = np.triu(
        np.random.RandomState(seed).binomial(battles, 0.5, (count, count)) / battles - 0.5, 1
    )
    rates = 0.5 + edges - edges.T
    mix = equilibrium(rates)
    assert mix.sum() == pytest.approx(1, abs=1e-4)
    assert (rates @ mix).max() <= 0.5 + 1e-4


def test_equal_teams_have_equal_shares():
    assert list(equilibrium(np.full((4, 4), 0.5))) == [0.25] * 4
