"""`duel`, and the ways to name, build and survive other people's Players."""

import functools
import sys
import threading

import pytest
from helpers import bots
from helpers.paths import EXAMPLES
from helpers.processes import BOTS, finished
from helpers.tiny import CHAMP, ILLEGAL, KARP, MAGNET, MOLE, duel, member, write
from statsmodels.stats.proportion import proportion_confint

import crucible

# Whoever picks Earthquake beats whoever picks Growl.
CHOICE = member("Dugtrio", "Arena Trap", "Growl", "Earthquake")
BOT = """
from poke_env.player import Player, SingleBattleOrder
from taste import MOVE

class Bot(Player):
    def choose_move(self, battle):
        return SingleBattleOrder(f"/choose move {MOVE}")
"""


def counts(result):
    """Each Pilot's invalid choices, crashes and timeouts."""
    return result.pilots[["invalid_choices", "crashes", "timeouts"]].values.tolist()


def bot_in(folder, move):
    write(folder / "taste.py", f"MOVE = {move}")
    return f"{write(folder / 'bot.py', BOT)}:Bot"


def test_each_pilot_takes_each_team_from_each_side(arena):
    result = duel("rules", crucible.RulesPlayer, {"mole": MOLE, "karp": KARP}, total=4, arena=arena)
    assert sorted(result.battles[["team", "side", "score"]].values.tolist()) == [
        ["karp", 1, 0],
        ["karp", 2, 0],
        ["mole", 1, 1],
        ["mole", 2, 1],
    ]
    assert result.win_rate == 0.5
    wilson = proportion_confint(2, 4, method="wilson")
    assert (result.ci_low, result.ci_high) == pytest.approx(wilson)
    assert result.reproducible


def test_the_seed_decides_a_duel_and_the_order_of_teams_does_not(arena):
    def battles(teams, seed):
        return duel("rules", teams=teams, total=8, seed=seed, arena=arena).battles

    first = battles({"a": CHAMP, "b": MAGNET}, 1)
    assert first.equals(battles({"b": MAGNET, "a": CHAMP}, "1"))
    assert not first.equals(battles({"a": CHAMP, "b": MAGNET}, 2))


def test_illegal_teams_are_left_out_but_one_must_remain():
    assert list(duel("rules", teams={"uber": ILLEGAL, "mole": MOLE}).errors) == ["uber"]
    with pytest.raises(crucible.InputError, match="uber: Mewtwo"):
        duel("rules", teams={"uber": ILLEGAL})


@pytest.mark.parametrize(
    ("pilot", "arguments", "name"),
    [
        (bots.Picky, {"move": 2}, "Picky(move=2)"),
        (lambda: bots.Picky(2), None, "<lambda>"),
        (functools.partial(bots.Picky, 2), None, "Picky"),
        ("helpers.bots:Picky", {"move": 2}, "helpers.bots:Picky(move=2)"),
        (f"{BOTS}:Picky", {"move": 2, "api_key": "hush"}, "bots.py:Picky(move=2, api_key=…)"),
        (f"{EXAMPLES / 'bot.py'}:HardHitter", None, "bot.py:HardHitter"),
    ],
    ids=["class", "factory", "partial", "module", "file", "example"],
)
def test_a_player_is_given_in_any_form(pilot, arguments, name):
    result = duel(pilot, bots.Picky, CHOICE, pilot_args=arguments, opponent_args={"move": 1})
    assert (result.win_rate, counts(result)) == (1, [[0, 0, 0], [0, 0, 0]])
    assert list(result.pilots["pilot"]) == [name, "Picky(move=1)"]
    assert not result.reproducible


@pytest.mark.parametrize("pilot", [bots.Patient, bots.Homebody, bots.Chatty])
def test_a_player_may_be_async_name_its_own_format_or_print(pilot, arena):
    result = duel(pilot, arena=arena)
    assert list(result.battles["ending"]) == ["played", "played"]
    assert counts(result) == [[0, 0, 0], [0, 0, 0]]


def test_a_script_with_no_main_guard_runs_once_and_its_bot_prints_to_stderr(tmp_path):
    script = f"""
import crucible
from poke_env.player import Player

class Mine(Player):
    def choose_move(self, battle):
        print("thinking aloud")
        return self.choose_random_move(battle)

print("started")
print(*crucible.duel(Mine, "rules", {MOLE!r}, total=1).battles["ending"])
"""
    status, out, err = finished([sys.executable, write(tmp_path / "script.py", script)])
    assert (status, out.split()) == (0, ["started", "played"])
    assert "thinking aloud" in err


def test_a_file_that_starts_a_run_when_imported_is_told_so(tmp_path):
    text = f"import crucible\ncrucible.duel('rules', 'rules', {MOLE!r}, total=1)"
    with pytest.raises(crucible.PilotError, match="__main__"):
        duel(f"{write(tmp_path / 'eager.py', text)}:Bot")


@pytest.mark.parametrize("as_module", [False, True])
def test_an_edited_bot_is_loaded_again(as_module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for move, is_invalid in [(1, False), (9, True), (1, False)]:
        file = bot_in(tmp_path, move)
        result = duel("bot:Bot" if as_module else file, total=1)
        assert (result.pilots["invalid_choices"][0] > 0) == is_invalid


def test_two_versions_of_a_bot_each_keep_their_own_modules(tmp_path):
    old, new = bot_in(tmp_path / "old", 1), bot_in(tmp_path / "new", 2)
    assert duel(new, old, CHOICE, total=6).win_rate == 1
    assert duel(old, new, CHOICE, total=6).win_rate == 0


@pytest.mark.parametrize(
    ("pilot", "reason"),
    [
        (bots.Raiser, "Raiser raised RuntimeError: out of ideas (bots.py, line"),
        (bots.Quitter, "SystemExit: enough"),
        (bots.Mute, "must return an order, not None"),
    ],
)
def test_a_crash_is_a_forfeit_counted_by_side(pilot, reason, arena):
    first, second = duel(pilot, "rules", arena=arena), duel("rules", pilot, arena=arena)
    assert (first.win_rate, counts(first)) == (0, [[0, 2, 0], [0, 0, 0]])
    assert (second.win_rate, counts(second)) == (1, [[0, 0, 0], [0, 2, 0]])
    assert [reason in each for each in first.forfeits["reason"]] == [True, True]
    assert first.failed.empty


def test_a_process_that_exits_forfeits_one_battle(tmp_path):
    result = duel(bots.Once, pilot_args={"does": "exits", "mark": tmp_path / "mark"})
    assert counts(result) == [[0, 1, 0], [0, 0, 0]]
    assert list(result.forfeits["score"]) == [0]
    assert sorted(result.battles["ending"]) == ["crash", "played"]


def test_a_hang_forfeits_one_battle(tmp_path):
    arguments = {"does": "hangs", "mark": tmp_path / "mark"}
    result = duel(bots.Attacker, bots.Once, opponent_args=arguments, move_timeout=1)
    assert counts(result) == [[0, 0, 0], [0, 0, 1]]
    assert list(result.forfeits["score"]) == [1]
    assert sorted(result.battles["ending"]) == ["played", "timeout"]


def test_no_answer_at_team_preview_is_a_forfeit():
    result = duel(
        bots.NoPreview, bots.Attacker, MOLE.replace("Arena Trap", "Sand Force"), format="gen9ou"
    )
    assert (result.win_rate, counts(result)) == (0, [[0, 2, 0], [0, 0, 0]])
    assert "teampreview must return" in result.forfeits["reason"][0]


def test_a_battle_that_poke_env_cannot_follow_fails_and_is_no_forfeit(arena):
    result = duel(bots.Lost, total=1, arena=arena)
    assert "no such species" in result.failed["reason"][0]
    assert result.forfeits.empty
    assert result.to_dict()["win_rate"] is None


def test_resigning_is_a_loss_and_no_crash(arena):
    result = duel(bots.Resigner, arena=arena)
    assert (result.win_rate, counts(result)) == (0, [[0, 0, 0], [0, 0, 0]])
    assert set(result.battles["ending"]) == {"resigned"}


def test_invalid_choices_are_bounded_and_counted_by_side(arena):
    result = duel("rules", bots.Picky, opponent_args={"move": "surf"}, arena=arena)
    assert set(result.battles["ending"]) == {"played"}
    assert counts(result) == [[0, 0, 0], [3 * result.battles["turns"].sum(), 0, 0]]


@pytest.mark.parametrize(
    ("pilot", "arguments", "error", "message"),
    [
        ("ruels", None, crucible.UsageError, "rules, search, search:STEPS, module:Class"),
        ("absent.py:Bot", None, crucible.UsageError, "no file 'absent.py'"),
        (3, None, crucible.UsageError, "pass the class itself"),
        ("absent:Bot", None, crucible.PilotError, r"No module named 'absent'\. Check"),
        (f"{BOTS}:Atacker", None, crucible.PilotError, "Its Players are: Attacker"),
        (bots.Picky, {"depth": 3}, crucible.PilotError, "cannot be built.*depth"),
        (bots.Picky, {"move": threading.Lock()}, crucible.PilotError, "cannot be sent"),
        (lambda: "a bot", None, crucible.PilotError, "Subclass poke_env.Player"),
    ],
)
def test_a_pilot_that_cannot_be_built_says_why(pilot, arguments, error, message):
    with pytest.raises(error, match=message):
        duel(pilot, pilot_args=arguments)
