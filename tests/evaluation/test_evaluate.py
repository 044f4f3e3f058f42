"""`evaluate`: the schedule, the sums, and what becomes of Teams and battles that go wrong."""

import asyncio
import re

import psutil
import pytest
from helpers import bots
from helpers.processes import wait_until
from helpers.tiers import slow
from helpers.tiny import (
    BOMB,
    CHAMP,
    ILLEGAL,
    JYNX,
    KARP,
    MAGNET,
    MOLE,
    backup,
    evaluate,
    member,
    round_robin,
    story,
)
from statsmodels.stats.proportion import proportion_confint

import crucible
from crucible.teams import add_gauntlet


def test_sides_swap_half_and_half(field, tmp_path):
    diary = tmp_path / "diary"
    options = {"pilot": bots.Diarist, "pilot_args": {"diary": diary}}
    result = evaluate(MOLE, gauntlet=field({"karp": KARP}), battles=4, **options)
    assert list(result.battles["side"]) == [1, 2, 1, 2]
    assert list(result.battles["score"]) == [1, 1, 1, 1]
    seen = [line.split()[1] for line in diary.read_text().splitlines() if "dugtrio" in line]
    assert sorted(seen) == ["p1", "p1", "p2", "p2"]


def test_variants_share_dice(arena, field):
    variant = CHAMP.replace("252 Atk", "252 Atk / 4 SpA")  # A change that no battle feels.
    result = evaluate(
        {"a": CHAMP, "b": variant}, gauntlet=field({"foe": MAGNET}), battles=8, arena=arena
    )
    assert story(result, "a", "foe") == story(result, "b", "foe")
    assert len(set(story(result, "a", "foe"))) > 2


def test_the_dice_follow_an_opponents_contents_and_not_its_name_or_place(arena, field):
    before = evaluate({"a": CHAMP}, gauntlet=field({"foe": MAGNET}), battles=6, arena=arena)
    twin = MAGNET.replace("252 SpA", "252 SpA / 4 Atk")
    wider = field({"twin": twin, "renamed": MAGNET})
    after = evaluate({"new": MOLE, "a": CHAMP}, gauntlet=wider, battles=6, arena=arena)
    assert story(after, "a", "renamed") == story(before, "a", "foe")
    assert story(after, "a", "twin") != story(before, "a", "foe")


def test_adding_or_reordering_teams_changes_no_other_pairing_of_a_round_robin(arena):
    before = round_robin({"a": CHAMP, "b": MAGNET, "copy": CHAMP}, battles=4, arena=arena)
    after = round_robin(
        {"copy": CHAMP, "new": JYNX, "b": MAGNET, "a": CHAMP}, battles=4, arena=arena
    )
    assert len(after.battles) == 6 * 4
    for pair in set(zip(before.battles["team"], before.battles["opponent"], strict=True)):
        assert story(after, *pair) == story(before, *pair)


def test_a_round_robin_counts_each_battle_for_both_teams(arena):
    result = round_robin({"karp": KARP, "mole": MOLE, "magnet": MAGNET}, arena=arena)
    assert result.gauntlet_version is None
    assert result.strength[["team", "strength", "battles"]].values.tolist() == [
        ["mole", 1, 4],
        ["magnet", 0.5, 4],
        ["karp", 0, 4],
    ]


def test_a_pilots_randomness_ignores_the_hidden_team_and_so_the_dice(field, tmp_path):
    def draws(name, opponent, seed):
        diary = tmp_path / name
        options = {"pilot": bots.Diarist, "pilot_args": {"diary": diary}}
        evaluate(MOLE, gauntlet=field({"foe": opponent}), battles=4, seed=seed, **options)
        return {line.split()[3] for line in diary.read_text().splitlines() if "dugtrio" in line}

    first = draws("first", KARP + JYNX, seed=1)
    assert len(first) == 4
    assert draws("other back row", KARP + MAGNET, seed=1) == first
    assert draws("other seed", KARP + JYNX, seed=2).isdisjoint(first)


def test_a_tie_is_half_a_win(arena, field):
    result = evaluate(BOMB, gauntlet=field({"jynx": JYNX}), arena=arena)
    assert list(result.battles["score"]) == [0.5, 0.5]
    assert result.strength["strength"][0] == 0.5
    assert result.to_dict()["capped"] == 0


def test_the_turn_cap_is_a_counted_tie(field):
    team = KARP + JYNX
    result = evaluate(team, gauntlet=field({"foe": team}), battles=1, pilot=bots.Switcher)
    saved = result.to_dict()
    assert result.battles[["score", "turns", "ending"]].values.tolist() == [
        [0.5, saved["turn_cap"], "turn cap"]
    ]
    assert (saved["capped"], saved["invalid_choices"]) == (1, 0)


def test_the_intervals_are_wilsons_overall_by_archetype_and_by_opponent(field):
    gauntlet = field({"Slow/champ": CHAMP, "Slow/magnet": MAGNET, "Fish/karp": KARP})
    result = evaluate(CHAMP, gauntlet=gauntlet, battles=4)
    scores = result.battles.set_index("opponent")["score"]
    for row, counted in [
        (result.strength.rename(columns={"strength": "win_rate"}).iloc[0], scores),
        (result.archetypes.set_index("archetype").loc["Slow"], scores[["champ", "magnet"]]),
        (result.matchups.set_index("opponent").loc["magnet"], scores["magnet"]),
    ]:
        wilson = proportion_confint(counted.sum(), len(counted), method="wilson")
        assert (row.win_rate, row.ci_low, row.ci_high) == pytest.approx((counted.mean(), *wilson))
        assert row.battles == len(counted)


def test_weights_move_the_strength_and_widen_its_interval(server):
    added = add_gauntlet("mine", {"karp": KARP, "mole": MOLE}, server, weights={"karp": 3})
    result = evaluate(MAGNET, gauntlet="mine", seed=7)
    assert (result.gauntlet_version, result.seed) == (added.version, "7")
    row = result.strength.iloc[0]
    assert row.strength == 0.75
    low, high = proportion_confint(3, 4, method="wilson")
    assert row.ci_low < low < high < row.ci_high


def test_copies_of_an_opponent_do_not_narrow_the_interval(field):
    columns = ["strength", "ci_low", "ci_high"]
    one = evaluate(CHAMP, gauntlet=field({"a": MAGNET}), battles=4)
    three = evaluate(CHAMP, gauntlet=field(dict.fromkeys("abc", MAGNET)), battles=4)
    assert list(three.strength.loc[0, columns]) == pytest.approx(list(one.strength.loc[0, columns]))


def test_refused_teams_are_named_and_the_rest_are_ranked(arena, field, tmp_path):
    teams = {"uber": ILLEGAL, "fine": MOLE, "typo": MOLE.replace("252 Atk", "252 Atq")}
    result = evaluate(
        [teams, tmp_path / "absent.txt"], gauntlet=field({"a": KARP, "b": ILLEGAL}), arena=arena
    )
    assert list(result.strength["team"]) == ["fine"]
    reasons = {team: " ".join(problems) for team, problems in result.errors.items()}
    assert len(reasons) == 4
    assert "banned" in reasons["uber"]
    assert "Atq" in reasons["typo"]
    assert "Mewtwo" in reasons["b (in the Gauntlet)"]


def test_a_run_with_no_legal_team_is_still_a_result(arena, field):
    result = evaluate({"uber": ILLEGAL}, gauntlet=field({"karp": KARP}), arena=arena)
    assert list(result.errors) == ["uber"]
    assert all(frame.empty for frame in (result.strength, result.matchups, result.battles))
    assert "Left out (1):\n  uber\n" in repr(result)


def test_the_last_legal_team_of_a_round_robin_is_told_why_it_has_no_rank():
    result = round_robin({"uber": ILLEGAL, "fine": MOLE})
    assert "No other legal Team" in result.errors["fine"][0]


def test_equal_names_stay_apart(arena, field):
    teams = backup({"same": MOLE}) + backup({"same": KARP})
    result = evaluate(teams, gauntlet=field({"same": MAGNET}), arena=arena)
    assert list(result.strength["strength"]) == [1, 0]
    assert result.strength["team"].is_unique


def test_progress_hears_of_every_battle(arena):
    heard = []
    round_robin([MOLE, KARP], battles=3, progress=lambda *counts: heard.append(counts), arena=arena)
    assert heard == [(0, 3), (1, 3), (2, 3), (3, 3)]


def test_an_interrupted_call_stops_its_battles_and_the_next_call_works(tmp_path):
    diary = tmp_path / "diary"

    def interrupt(finished, total):
        if finished:
            raise KeyboardInterrupt

    options = {"pilot": bots.Diarist, "pilot_args": {"diary": diary}, "progress": interrupt}
    with pytest.raises(KeyboardInterrupt):
        round_robin([MOLE, KARP], battles=10_000, **options)
    wait_until(lambda: not psutil.pid_exists(int(diary.read_text().split()[0])))
    assert list(round_robin([MOLE, KARP], arena="showdown").strength["strength"]) == [1, 0]


def test_it_works_inside_a_running_event_loop(arena):
    async def cell():
        return round_robin([MOLE, KARP], arena=arena)

    assert list(asyncio.run(cell()).strength["strength"]) == [1, 0]


def test_workers_stay_warm_between_calls_even_after_a_mistyped_pilot(tmp_path):
    diary = tmp_path / "diary"
    round_robin([MOLE, KARP], pilot=bots.Diarist, pilot_args={"diary": diary})
    with pytest.raises(crucible.PilotError):
        round_robin([MOLE, KARP], pilot="helpers.bots:Diarrist")
    round_robin([MOLE, KARP], pilot=bots.Diarist, pilot_args={"diary": diary})
    (worker,) = {line.split()[0] for line in diary.read_text().splitlines()}
    assert psutil.Process(int(worker)).ppid() == psutil.Process().pid


@pytest.mark.parametrize("does", ["raises", "exits", "hangs"])
def test_a_battle_that_fails_once_is_played_again(does, tmp_path):
    mark = tmp_path / "mark"
    arguments = {"does": does, "mark": mark}
    result = round_robin([MOLE, KARP], pilot=bots.Once, pilot_args=arguments, move_timeout=1)
    assert mark.exists()
    assert result.failed.empty
    assert result.strength[["strength", "battles"]].values.tolist() == [[1, 2], [0, 2]]


def test_a_battle_that_always_fails_is_reported_and_is_no_loss(field):
    gauntlet = field({"karp": KARP, "jynx": JYNX})
    result = evaluate(MOLE, gauntlet=gauntlet, pilot=bots.Raiser, pilot_args={"at": "jynx"})
    assert result.strength[["strength", "battles"]].values.tolist() == [[1, 2]]
    assert list(result.failed["opponent"]) == ["jynx", "jynx"]
    assert result.failed["score"].isna().all()
    assert re.search(r"RuntimeError: out of ideas \(bots.py, line \d+\)", result.failed.reason[2])
    assert not result.reproducible


def test_a_team_that_finishes_no_battle_is_not_ranked():
    result = round_robin({"a": MOLE, "b": KARP}, battles=1, pilot=bots.Mute)
    assert result.strength.empty
    assert result.errors == {team: ["None of its battles finished."] for team in "ab"}


def test_a_pilot_that_can_finish_nothing_stops_the_run_early():
    with pytest.raises(crucible.PilotError, match=r"first 10 battles all failed.*out of ideas"):
        round_robin([MOLE, KARP], battles=1000, pilot=bots.Raiser)


def test_invalid_choices_are_counted():
    result = round_robin([MOLE, KARP], pilot=bots.Picky, pilot_args={"move": "earthquake"})
    assert result.to_dict()["invalid_choices"] == 3 * result.battles["turns"].sum()


@pytest.mark.parametrize("victim", [slow("server"), "worker"])
def test_killing_a_process_mid_run_changes_nothing(victim, tmp_path):
    diary = tmp_path / "diary"
    options = {"battles": 20, "pilot": bots.Diarist, "pilot_args": {"diary": diary}}
    calm = round_robin([CHAMP, MAGNET], **options)
    worker = psutil.Process(int(diary.read_text().split()[0]))
    ports = {link.raddr.port for link in worker.net_connections() if link.raddr}
    (its_server,) = [
        child
        for child in psutil.Process().children()
        if any(link.laddr.port in ports for link in child.net_connections("tcp"))
    ]

    def kill(finished, total):
        if finished == 1:
            (its_server if victim == "server" else worker).kill()

    assert round_robin([CHAMP, MAGNET], progress=kill, **options) == calm
    assert int(diary.read_text().splitlines()[-1].split()[0]) != worker.pid


@pytest.mark.parametrize("format", ["gen9ou", "[Gen 9] Doubles OU"])
def test_a_foreign_pilot_opens_other_formats(format):
    strong = member("Garchomp", "Rough Skin", "Dragon Claw") + member(
        "Weavile", "Pressure", "Slash"
    )
    weak = KARP + member("Hoppip", "Chlorophyll", "Splash")
    result = round_robin({"weak": weak, "strong": strong}, format=format, pilot="RandomPlayer")
    assert result.errors == {}
    assert result.strength[["team", "strength", "battles"]].values.tolist() == [
        ["strong", 1, 2],
        ["weak", 0, 2],
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mode": "swiss"}, "gauntlet or round-robin"),
        ({"battles": 0}, "battles must be a whole number"),
        ({"battles": 2.5}, "battles must be a whole number"),
        ({"battles": 1_000_000}, "fewer battles"),
        ({"seed": None}, "seed must be"),
        ({"concurrency": 0}, "concurrency must be"),
        ({"move_timeout": float("nan")}, "seconds above 0"),
        ({"arena": "moon"}, "arena must be showdown"),
        ({"replays": True}, "replays must be the folder"),
        ({"pilot_args": {"depth": 3}}, "takes no arguments"),
        ({"pilot_args": "depth=3"}, "as a dict"),
        ({"mode": "round-robin"}, "two Teams or more"),
        ({"mode": "round-robin", "gauntlet": "g1"}, "has no Gauntlet"),
        ({"format": "gen9ou", "pilot": "RandomPlayer"}, "use the mode round-robin"),
        ({"format": "gen9ou", "mode": "round-robin"}, "Pilots play only gen3ou"),
        ({"format": "gen9oo", "mode": "round-robin", "pilot": "RandomPlayer"}, "mean .*gen9ou"),
    ],
)
def test_an_option_that_cannot_work_says_why(options, message):
    with pytest.raises(crucible.UsageError, match=message):
        evaluate(MOLE, **options)


def test_naming_hidden_powers_type_changes_no_dice(field):
    unnamed = member("Zapdos", "Pressure", "Hidden Power", "Thunder")
    named = unnamed.replace("Hidden Power", "Hidden Power [Dark]")
    first, second = (
        evaluate(CHAMP, gauntlet=field({"foe": foe}), arena="engine", battles=20).battles
        for foe in (unnamed, named)
    )
    assert first.equals(second)
