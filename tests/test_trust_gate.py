"""The trust gate: what must hold before any Strength is believed. It uses `evaluate` alone.

No check may depend on its seed, so each bound lies over three standard errors from the true figure.
The narrow bounds are on the engine, which `test_verify.py` holds to Showdown turn by turn.
The largest checks are in the slow tier: `pytest tests/test_trust_gate.py -m ""` runs them all.
"""

import math
import statistics
from importlib.resources import files
from pathlib import Path

import pytest
from helpers.paths import EXAMPLES, FIXTURES
from helpers.tiers import slow
from helpers.tiny import CHAMP, JYNX, MAGNET, MOLE

import crucible

G1 = Path(str(files("crucible.teams") / "gauntlets" / "g1.txt"))
OFFENCE, TSS = EXAMPLES / "offence.txt", EXAMPLES / "tss.txt"
JUNK = FIXTURES / "teams" / "junk.txt"
TIES = MOLE + JYNX  # Speed ties decide much of its mirror, so a bias to one side would show.
QUICK = {"pilot": "rules", "arena": "engine"}
ON_SHOWDOWN = {"pilot": "rules", "arena": "showdown"}
ARCHETYPES = {
    "Balance",
    "Baton Pass",
    "Mixed offence",
    "Physical offence",
    "Special offence",
    "Spikes offence",
    "Stall",
    "TSS",
}


def test_equal_runs_give_equal_bytes_at_any_concurrency(arena, tmp_path):
    def run(concurrency, seed):
        result = crucible.evaluate(
            [OFFENCE, TSS],
            mode="round-robin",
            battles=8,
            seed=seed,
            concurrency=concurrency,
            arena=arena,
        )
        assert result.reproducible
        result.save(tmp_path / "result.json")
        return (tmp_path / "result.json").read_bytes(), list(result.battles["turns"])

    alone = run(1, "one")
    assert run(2, "one") == alone
    assert arena == "showdown" or run(4, "one") == alone  # Four servers take long to start.
    assert run(2, "another")[1] != alone[1]


def test_a_strong_team_is_far_above_a_weak_one():
    result = crucible.evaluate([JUNK, OFFENCE], battles=10, **QUICK)
    strong, weak = result.strength.itertuples()
    assert (strong.team, weak.team) == ("offence", "junk")
    assert strong.ci_low > weak.ci_high
    assert strong.strength > weak.strength + 0.3
    assert result.failed.empty


def test_a_strong_team_beats_a_weak_one_on_showdown():
    result = crucible.evaluate([JUNK, OFFENCE], mode="round-robin", battles=16, **ON_SHOWDOWN)
    strong, weak = result.strength.itertuples()
    assert (strong.team, weak.team) == ("offence", "junk")
    assert strong.ci_low > weak.ci_high
    assert result.failed.empty


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize(
    ("pilot", "team", "battles", "points"),
    [("rules", TIES, 40_000, 1), slow("rules", OFFENCE, 10_000, 2), slow("net", TIES, 10_000, 2)],
    ids=["speed ties", "a real Team", "speed ties under net"],
)
def test_neither_side_of_a_mirror_is_favoured(pilot, team, battles, points):
    """Each bound is four standard errors."""
    wins = player_ones_share(team, battles=battles, pilot=pilot, arena="engine")
    assert wins == pytest.approx(0.5, abs=points / 100)


@pytest.mark.slow
def test_showdown_is_given_dice_that_decide_a_mirror():
    """Too few battles to show a small bias, but enough to show dice that never change."""
    assert player_ones_share(TIES, battles=240, **ON_SHOWDOWN) == pytest.approx(0.5, abs=0.11)


def player_ones_share(team, **options):
    paste = team.read_text("utf-8") if isinstance(team, Path) else team
    battles = crucible.evaluate({"a": paste, "b": paste}, mode="round-robin", **options).battles
    scores = battles["score"].where(battles["side"] == 1, 1 - battles["score"])
    assert (scores != 0.5).mean() > 0.9
    return scores.mean()


@pytest.fixture
def measure(field):
    """The Strength of a small Team whose battles the dice decide."""
    gauntlet = field({"a": MAGNET + JYNX, "b": CHAMP + JYNX})
    return lambda **options: crucible.evaluate(
        JYNX + CHAMP, gauntlet=gauntlet, **QUICK | options
    ).strength.iloc[0]


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_intervals_hold_the_true_strength_and_are_as_wide_as_seeds_differ(measure):
    truth = measure(battles=5_000).strength
    rows = [measure(battles=30, seed=seed, concurrency=1) for seed in range(150)]
    assert sum(row.ci_low <= truth <= row.ci_high for row in rows) >= 0.87 * len(rows)
    stated = statistics.mean(row.ci_high - row.ci_low for row in rows) / (2 * 1.96)
    assert 0.7 < statistics.stdev(row.strength for row in rows) / stated < 1.25


def test_showdown_gives_the_engines_strength(measure):
    truth, found = measure(battles=1_000), measure(battles=60, seed="another", **ON_SHOWDOWN)
    error = math.sqrt(truth.strength * (1 - truth.strength) / found.battles)
    assert 0 < found.strength < 1
    assert found.strength == pytest.approx(truth.strength, abs=4 * error)


def test_every_g1_team_is_legal():
    result = crucible.evaluate(JYNX, battles=1, **QUICK)
    assert (result.gauntlet_version, result.errors) == ("g1", {})
    assert result.matchups["archetype"].value_counts().to_dict() == dict.fromkeys(ARCHETYPES, 2)


def test_every_g2_team_is_legal(real_data):
    result = crucible.evaluate(JYNX, gauntlet=real_data / "teams" / "g2", battles=1, **QUICK)
    assert (result.gauntlet_version, result.errors) == ("g2", {})
    assert len(result.matchups) == 19


@pytest.mark.slow
def test_the_default_pilot_plays_stall_against_all_of_g1_on_showdown():
    stall = next(team for team in crucible.read_teams(G1) if team.name == "Suicune stall")
    result = crucible.evaluate(stall, battles=1, arena="showdown")
    assert_that_all_was_played(result)
    assert len(result.battles) == 16


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_net_plays_every_style_about_equally_well():
    result = crucible.evaluate(G1, mode="round-robin", battles=16, arena="engine")
    assert_that_all_was_played(result)
    stall = result.matchups.query("archetype == 'Stall'")["opponent"]
    assert_that_stall_holds_its_own(
        result, result.strength[result.strength["team"].isin(stall)].iloc[0]
    )
    assert result.strength["strength"].std() < 0.08
    assert (result.battles["ending"] == "turn cap").mean() < 0.01


@pytest.mark.usefixtures("compiled")
def test_junk_seldom_wins():
    assert crucible.evaluate(JUNK, battles=10, arena="engine").strength["ci_high"][0] < 0.1


@pytest.mark.usefixtures("compiled")
def test_rules_can_play_stall_beyond_doubt(field):
    stall, _ = stall_and_the_rest(field)
    result = crucible.evaluate(stall, battles=100, **QUICK)
    assert_that_all_was_played(result)
    assert_that_stall_holds_its_own(result, result.strength.iloc[0], rate="ci_low")


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_search_can_play_stall_too(field):
    """It wins about 56%, and 210 battles have a standard error of 3.4 points."""
    stall, others = stall_and_the_rest(field)
    result = crucible.evaluate(
        stall, gauntlet=others, battles=14, pilot="search:10", arena="engine"
    )
    assert result.strength["strength"][0] >= 0.45
    assert (result.battles["ending"] == "turn cap").mean() < 0.05


def stall_and_the_rest(field):
    """For the stall Team's battles in the round robin, without the others'."""
    teams = {team.name: team for team in crucible.read_teams(G1)}
    stall = teams.pop("Suicune stall")
    return stall, field({name: team.paste for name, team in teams.items()})


def assert_that_all_was_played(result):
    assert not result.errors
    assert result.failed.empty
    assert result.to_dict()["invalid_choices"] == 0


def assert_that_stall_holds_its_own(result, stall, rate=None):
    assert stall[rate or "strength"] >= 0.45
    against = result.archetypes[result.archetypes["team"] == stall.team]
    assert against[against["archetype"].str.endswith("offence")][rate or "win_rate"].max() > 0.5
