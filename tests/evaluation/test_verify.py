"""Lock step: the engine agrees with Showdown, and the oracle would say so if it did not."""

import itertools
import shlex

import pytest
from helpers.paths import FIXTURES
from helpers.tiny import CHAMP, ILLEGAL, JYNX, KARP, MOLE, backup, member, write

import crucible
from crucible.dex.facts import FACTS
from crucible.dex.moves import move_named
from crucible.engine.effect import Effect, define, effect_of
from crucible.engine.sight import look
from crucible.evaluation.verify import fielded
from crucible.teams.generated import generated_teams

DIVERGENCES = sorted((FIXTURES / "divergences").glob("*.txt"))
SPINNER = member("Forretress", "Sturdy", "Spikes", "Rapid Spin")


def verify(teams=None, **options):
    return crucible.verify(teams, **({"total": 2, "concurrency": 1} | options))


def assert_agreement(result):
    assert result.to_dict()["differences"] == []
    assert result.to_dict()["turns"] >= result.to_dict()["battles"] > 0


@pytest.fixture
def weak_earthquake(monkeypatch):
    monkeypatch.setattr(move_named("Earthquake"), "power", 10)


@pytest.mark.parametrize("play", ["random", "rules"])
def test_they_agree_on_g1(play):
    assert_agreement(verify(total=6, play=play, seed=play))


@pytest.mark.parametrize("play", ["random", "rules"])
def test_they_agree_on_generated_teams(play):
    assert_agreement(verify(generated=True, total=20, play=play, seed=play))


@pytest.mark.slow
def test_they_agree_on_real_teams(real_data):
    assert_agreement(verify(real_data / "teams" / "backup.txt", total=12))


@pytest.mark.parametrize("path", DIVERGENCES, ids=lambda path: path.stem)
@pytest.mark.slow
def test_they_agree_where_they_once_parted(path):
    result = verify(path, total=24, play="random")
    assert (result.errors, len(result.to_dict()["teams"])) == ({}, 2)
    assert_agreement(result)


def test_generated_teams_deal_every_move_ability_and_item():
    teams = list(itertools.islice(generated_teams("any"), 200))
    members = [each for team in teams for each in team.members]
    assert {move for each in members for move in each.moves} == set(FACTS["moves"])
    assert {each.ability for each in members} >= set(FACTS["abilities"])
    assert {each.item for each in members} == set(FACTS["items"])
    assert all(map(fielded, teams))


@pytest.mark.usefixtures("weak_earthquake")
def test_a_wrong_number_is_caught():
    result = verify([MOLE, member("Snorlax", "Immunity", "Amnesia")])
    assert result.mismatches == 2
    first = result.differences.iloc[0]
    assert (first.turn, first.engine[:3]) == (1, "hp=")
    assert any("Earthquake" in line for line in first.log)


def test_a_missing_rule_is_caught():
    right = effect_of(move_named("Rapid Spin"))
    define(Effect(), "Rapid Spin")
    try:
        first = verify(SPINNER, play="random").differences.iloc[0]
    finally:
        define(right, "Rapid Spin")
    assert first.what.endswith("side")
    assert first.showdown.startswith("spikes=0")


def test_an_exception_is_a_difference_that_can_be_repeated(monkeypatch):
    monkeypatch.setattr("crucible.evaluation.lockstep.look", lambda side, view: 1 / 0)
    differences = verify([MOLE, CHAMP]).differences
    assert list(differences.battle) == [1, 2]
    assert set(differences.engine) == {"ZeroDivisionError: division by zero"}


def test_a_line_that_is_left_out_of_the_log_is_caught():
    right = effect_of(move_named("Splash"))
    define(Effect(), "Splash")
    try:
        first = verify([KARP, CHAMP], total=6).differences.iloc[0]
    finally:
        define(right, "Splash")
    assert (first.what, first.showdown) == ("p1's log", "|-nothing")


def test_a_wrong_request_is_caught(monkeypatch):
    monkeypatch.setattr("crucible.evaluation.lockstep.request_of", lambda *_: {"wait": True})
    assert set(verify([MOLE, CHAMP]).differences["what"]) == {"p1's request: wait"}


def test_a_view_that_leaks_is_caught(monkeypatch):
    def peek(side, view):
        look(side, view)
        view.foe.active.item = side.foe.active.item

    monkeypatch.setattr("crucible.evaluation.lockstep.look", peek)
    assert set(verify([MOLE, CHAMP]).differences["what"]) == {"p1's View: foe Pokémon 1 item"}


@pytest.mark.usefixtures("weak_earthquake")
def test_the_command_prints_the_difference_and_a_command_that_repeats_it(command, tmp_path):
    rare = member("Machamp", "Guts", "Cross Chop", "Rock Slide", "Low Kick", "Earthquake")
    write(tmp_path / "my teams.txt", backup({"rare": rare, "jynx": JYNX}))
    done = command("verify", "my teams.txt", "--total=12", "--play=random", "--seed=a b")
    assert done.status == 1
    assert 0 < crucible.load("poke-crucible-verification.json").mismatches < 12
    account = done.out[done.out.index("The first difference") :]
    assert all(text in account for text in ("Engine:", "Showdown:", "|Earthquake|"))

    _, *words = shlex.split(account.partition("To repeat it: ")[2])
    again = command(*words)
    assert again.status == 1
    assert "0 of 1 battles" in again.out
    assert again.out.endswith(account)


def test_the_command_succeeds_when_they_agree(command):
    done = command("verify", "--generated", "--total=1")
    assert (done.status, "1 of 1 battles" in done.out) == (0, True)


def test_banned_teams_are_played_and_nonsense_is_refused_by_name():
    mistyped = member("Mewtwo", "Pressure", "Hidden Power [Fire]").replace("EVs", "IVs: 1 HP\nEVs")
    played = {
        "uber": ILLEGAL,
        "evasive": member("Cacturne", "Sand Veil", "Double Team", "Sandstorm", "Sheer Cold"),
        "mistyped": mistyped,
    }
    nonsense = {
        "gen 4 species": member("Garchomp", "Sand Veil", "Earthquake"),
        "gen 4 move": member("Skarmory", "Keen Eye", "Roost"),
        "twins": KARP + KARP,
        "overtrained": member("Mewtwo", "Pressure", "Psychic", evs="400 SpA"),
    }
    result = verify(played | nonsense, total=12)
    assert set(result.errors) == set(nonsense)
    assert {row["team"] for row in result.to_dict()["teams"]} == set(played)
    assert_agreement(result)
    with pytest.raises(crucible.InputError, match=r"(?s)no Team to play.*twins"):
        verify(nonsense)


def test_a_legal_team_that_showdown_has_to_complete_is_played():
    result = verify({"short": member("Ttar", "Sand Stream", "Earthquake"), "mole": MOLE})
    assert (result.errors, len(result.to_dict()["teams"])) == ({}, 2)


def test_equal_runs_are_equal_at_any_concurrency():
    assert verify([MOLE, CHAMP], total=6, concurrency=2) == verify([MOLE, CHAMP], total=6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"total": 0}, "total must be"),
        ({"only": 0}, "only must be"),
        ({"play": "well"}, "play must be"),
        ({"generated": True}, "take the place of files"),
    ],
)
def test_an_option_that_cannot_work_says_why(options, message):
    with pytest.raises(crucible.UsageError, match=message):
        verify(MOLE, **options)
