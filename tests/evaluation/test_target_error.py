"""`target_error`: playing until each Strength is known well enough, and no further."""

import pytest
from helpers.tiny import CHAMP, JYNX, KARP, MAGNET, MOLE, evaluate, story

import crucible
from crucible.teams import add_gauntlet

TWIN = CHAMP.replace("252 Atk", "252 Atk / 4 SpA")  # It wins half against CHAMP.


def precisely(teams, **options):
    return evaluate(teams, **({"arena": "engine", "battles": None, "target_error": 5} | options))


def widest(result):
    rows = result.strength
    return 100 * max(*(rows.strength - rows.ci_low), *(rows.ci_high - rows.strength))


def test_it_is_reached_and_a_lopsided_team_stops_early(field):
    result = precisely({"even": TWIN, "karp": KARP}, gauntlet=field({"champ": CHAMP}))
    assert 4 < widest(result) <= 5
    even, karp = result.strength["battles"]
    assert karp < even / 3
    assert (result.battles.groupby("team")["side"].mean() == 1.5).all()
    assert result.to_dict()["target_error"] == 5


def test_it_repeats_and_plays_the_battles_of_a_fixed_run(field):
    teams, gauntlet = {"champ": CHAMP}, field({"magnet": MAGNET, "twin": TWIN})
    result = precisely(teams, gauntlet=gauntlet)
    assert precisely(teams, gauntlet=gauntlet, concurrency=2) == result
    each = int(result.matchups["battles"][0])
    fixed = evaluate(teams, gauntlet=gauntlet, arena="engine", battles=each)
    assert story(fixed, "champ", "twin") == story(result, "champ", "twin")
    assert fixed.strength.equals(result.strength)


def test_battles_is_the_most_to_play(arena, field):
    result = precisely(TWIN, gauntlet=field({"champ": CHAMP}), battles=5, arena=arena)
    assert "ran out before the target error" in result.notes[-1]
    assert list(result.strength["battles"]) == [5]


@pytest.mark.parametrize("others", [[], [MAGNET, JYNX], [CHAMP, CHAMP]], ids=["2", "4", "copies"])
def test_in_a_round_robin_all_stop_together(others):
    teams = {f"team {number}": paste for number, paste in enumerate([CHAMP, TWIN, *others])}
    result = precisely(teams, mode="round-robin")
    assert widest(result) <= 5
    assert result.matchups["battles"].nunique() == 1


def test_it_is_reached_with_uneven_weights(server):
    other = CHAMP.replace("252 Atk", "252 Atk / 8 SpA")
    add_gauntlet("mine", {"heavy": CHAMP, "light": other}, server, weights={"heavy": 9})
    assert 4 < widest(precisely(TWIN, gauntlet="mine")) <= 5


@pytest.mark.parametrize("teams", [[MOLE], [KARP, TWIN]], ids=["at once", "one by one"])
def test_progress_counts_down_its_total_and_ends_complete(teams, field):
    heard = []
    gauntlet = field({"magnet": MAGNET})
    result = precisely(teams, gauntlet=gauntlet, progress=lambda *counts: heard.append(counts))
    finished, totals = zip(*heard, strict=True)
    assert list(finished) == sorted(finished)
    assert list(totals) == sorted(totals, reverse=True)
    assert [done for done, total in heard if done >= total] == [len(result.battles)]


@pytest.mark.parametrize("value", [0, 0.01, -1, 51, float("nan"), "1", True])
def test_a_bad_target_is_refused(value):
    with pytest.raises(crucible.UsageError, match=r"in points, from 0\.1 to 50"):
        precisely(MOLE, target_error=value)
