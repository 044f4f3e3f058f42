"""The trust gate: what must hold before any Strength is believed. It uses `evaluate` alone."""

from importlib.resources import files
from pathlib import Path

import pytest
from battling.tiny import CHAMP, EXAMPLES, JYNX, MAGNET, MOLE, backup, write

import crucible

G1 = Path(str(files("crucible.teams") / "gauntlets" / "g1.txt"))
OFFENCE, TSS = EXAMPLES / "offence.txt", EXAMPLES / "tss.txt"
JUNK = Path(__file__).parent / "teams" / "junk.txt"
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
    assert run(4, "one") == alone
    assert run(2, "another")[1] != alone[1]


def test_a_strong_team_is_far_above_a_weak_one(arena):
    result = crucible.evaluate([JUNK, OFFENCE], battles=4, arena=arena)
    strong, weak = result.strength.itertuples()
    assert (strong.team, weak.team) == ("offence", "junk")
    assert strong.ci_low > weak.ci_high
    assert strong.strength > weak.strength + 0.3
    assert result.failed.empty


def test_player_one_wins_about_half_of_a_mirror(arena):
    team = MOLE + JYNX  # Speed ties decide much of it, so a bias to one side would show.
    result = crucible.evaluate({"a": team, "b": team}, mode="round-robin", battles=200, arena=arena)
    battles = result.battles
    player_one = battles["score"].where(battles["side"] == 1, 1 - battles["score"])
    assert (player_one != 0.5).mean() > 0.9
    assert player_one.mean() == pytest.approx(0.5, abs=0.11)  # Three standard errors.


def test_two_seeds_agree_within_their_intervals(arena, tmp_path):
    gauntlet = write(tmp_path / "field.txt", backup({"a": MAGNET + JYNX, "b": CHAMP + JYNX}))
    one, other = (
        crucible.evaluate(JYNX + CHAMP, gauntlet=gauntlet, battles=30, seed=seed, arena=arena)
        for seed in ("one", "another")
    )
    assert not one.battles.equals(other.battles)
    first, second = one.strength.iloc[0], other.strength.iloc[0]
    assert 0 < first.strength < 1
    assert max(first.ci_low, second.ci_low) < min(first.ci_high, second.ci_high)


def test_every_g1_team_is_legal():
    result = crucible.evaluate(JYNX, battles=1)
    assert (result.gauntlet_version, result.errors) == ("g1", {})
    assert result.matchups["archetype"].value_counts().to_dict() == dict.fromkeys(ARCHETYPES, 2)


def test_every_g2_team_is_legal(real_data):
    result = crucible.evaluate(JYNX, gauntlet=real_data / "teams" / "g2", battles=1)
    assert (result.gauntlet_version, result.errors) == ("g2", {})
    assert len(result.matchups) == 19


def test_the_pilot_can_play_stall():
    assert_that_stall_holds_its_own(crucible.evaluate(G1, mode="round-robin", battles=4))


@pytest.mark.usefixtures("compiled")
def test_net_plays_every_style_about_equally_well():
    result = crucible.evaluate(G1, mode="round-robin", battles=30, arena="engine")
    assert_that_stall_holds_its_own(result)
    assert result.strength["strength"].std() < 0.08
    assert (result.battles["ending"] == "turn cap").mean() < 0.01


@pytest.mark.usefixtures("compiled")
def test_junk_seldom_wins():
    assert crucible.evaluate(JUNK, battles=10, arena="engine").strength["ci_high"][0] < 0.1


@pytest.mark.usefixtures("compiled")
def test_rules_can_play_stall_beyond_doubt():
    result = crucible.evaluate(G1, mode="round-robin", battles=100, pilot="rules", arena="engine")
    assert_that_stall_holds_its_own(result, rate="ci_low")


@pytest.mark.usefixtures("compiled")
def test_search_can_play_stall_too(field):
    stall, others = stall_and_the_rest(field)
    result = crucible.evaluate(stall, gauntlet=others, battles=6, pilot="search", arena="engine")
    assert result.strength["strength"][0] >= 0.45
    assert (result.battles["ending"] == "turn cap").mean() < 0.05


def stall_and_the_rest(field):
    """For the stall Team's battles in the round robin, without the others'."""
    teams = {team.name: team for team in crucible.read_teams(G1)}
    stall = teams.pop("Suicune stall")
    return stall, field({name: team.paste for name, team in teams.items()})


def assert_that_stall_holds_its_own(result, rate=None):
    assert not result.errors
    assert result.failed.empty
    assert result.to_dict()["invalid_choices"] == 0
    stall = result.matchups.query("archetype == 'Stall'")["opponent"]
    better = result.strength[result.strength["team"].isin(stall)].iloc[0]
    assert better[rate or "strength"] >= 0.45
    against = result.archetypes[result.archetypes["team"] == better.team]
    assert against[against["archetype"].str.endswith("offence")][rate or "win_rate"].max() > 0.5
