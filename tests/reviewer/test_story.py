"""A game's turning points, stretches and plays, and a player's record. The chances are made up."""

import pytest
from helpers.games import written

from crucible.protocol.replay import read_replay
from crucible.replays.game import game_of
from crucible.reviewer.known_teams import with_teams
from crucible.reviewer.players import win_rates
from crucible.reviewer.plays import plays_in
from crucible.reviewer.records import DecisionRow, GameRow, Happened, LuckRow
from crucible.reviewer.story import Story
from crucible.reviewer.timeline import Timeline

LEADS = ("Blissey|100/100", "Starmie|100/100")


def use(side, user, move, *lines):
    return [f"|move|{side}a: {user}|{move}|", *lines]


def tosses(count):
    """Turns in each of which Blissey loses 5%."""
    hurt = (f"|-damage|p1a: Blissey|{95 - 5 * at}/100" for at in range(count))
    return [use("p2", "Starmie", "Surf", line) for line in hurt]


def game(*turns, leads=LEADS):
    return game_of(read_replay(written(*turns, leads=leads, sizes=(6, 6)), ""))


def story(turns, chances, losses=(), luck=(), error=0.005):
    choice = dict.fromkeys(("pokemon", "facing", "chosen", "best", "reason", "fault"), "")
    choice |= {"side": "p1", "asked": "turn", "grade": "good", "options": [], "replies": []}
    decisions = [
        DecisionRow(turn=turn, loss=loss, loss_error=error, **choice)
        for turn, loss in enumerate(losses, 1)
    ]
    return Story(Timeline(game(*turns)), dict(enumerate(chances, 1)), luck, decisions, {})


def roll(gain, turn=1, name=""):
    return LuckRow(game=name, turn=turn, side="p1", kind="misses", gain=gain, error=0, text="")


def plays(*turns, leads=LEADS):
    made = game(*turns, leads=leads)
    return [row.text for row in plays_in(Timeline(made), with_teams(made, None, []).teams)]


def test_no_turning_point_comes_from_after_the_game_was_decided():
    told = story(tosses(7), [0.5, 0.58, 0.64, 0.87, 0.99, 0.86, 0.99])
    points, others = told.swings()
    assert (told.decided, [row.turn for row in points]) == (4, [1, 2, 3])
    assert [row.turn for row in others] == [4, 5, 6]


def test_a_lead_that_was_thrown_away_had_not_decided_the_game():
    told = story(tosses(5), [0.9, 0.95, 0.6, 0.58, 0.57])
    assert (told.decided, [row.turn for row in told.swings()[0]]) == (None, [1, 2])


def test_a_swing_is_put_down_to_a_move_that_failed():
    wave = use("p2", "Starmie", "Thunder Wave", "|-fail|p1a: Blissey|par")
    timeline = Timeline(game(wave, [], leads=("Blissey|100/100 par", "Starmie|100/100")))
    [point], _ = Story(timeline, {1: 0.5, 2: 0.61}, [], [], {}).swings()
    assert [each.text for each in point.causes] == [
        "Gary's Starmie wasted the turn: Thunder Wave failed, since Blissey was already paralysed."
    ]
    [point], _ = Story(timeline, {1: 0.5, 2: 0.39}, [], [], {}).swings()
    assert point.causes == []  # It cannot be why Gary gained.


def test_small_losses_that_add_up_are_a_stretch_unless_noise_could_give_them():
    level, losses = [0.5] * 10, [0, *[0.016] * 7, 0]
    [row] = story(tosses(10), level, losses).stretches()
    assert (row.side, row.turn, row.last_turn, row.loss) == ("p1", 2, 8, pytest.approx(0.112))
    assert story(tosses(10), level, losses, error=0.02).stretches() == []


def test_a_slow_slide_is_a_stretch_unless_the_dice_made_it():
    chances = [0.6, 0.6, 0.57, 0.54, 0.51, 0.48, 0.48]
    [row] = story(tosses(7), chances).stretches()
    assert (row.turn, row.last_turn, row.before, row.after) == (2, 5, 0.6, 0.48)
    assert row.causes[0].text == "In all, Ash's Blissey lost 20%, while Gary's Team lost no HP."
    assert story(tosses(7), chances, luck=[roll(-0.03, 2), roll(-0.03, 4)]).stretches() == []


def test_a_fall_that_came_mostly_in_one_turn_is_no_stretch():
    assert story(tosses(5), [0.6, 0.57, 0.56, 0.47, 0.47]).stretches() == []


def test_the_turn_that_decided_the_game_is_a_turning_point():
    told = story(tosses(6), [0.4, 0.6, 0.4, 0.8, 0.86, 0.9])
    assert [row.turn for row in told.swings()[0]] == [1, 2, 3, 4]


def causes_of(turn, before=(), luck=(), leads=LEADS):
    """Of a turn in which Ash gained 20 points."""
    number = len(before) + 1
    timeline = Timeline(game(*before, turn, [], leads=leads))
    [point], _ = Story(timeline, {number: 0.5, number + 1: 0.7}, luck, [], {}).swings()
    return " ".join(each.text for each in point.causes)


def test_a_good_switch_is_credited_to_the_player_who_made_it():
    pivot = ["|switch|p1a: Swampert|Swampert|100/100"]
    pivot += use("p2", "Starmie", "Thunderbolt", "|-immune|p1a: Swampert")
    assert causes_of(pivot) == "Ash brought Swampert in on Thunderbolt, which did not affect it."


def test_a_screen_and_an_end_to_sand_are_causes():
    screen = use("p1", "Blissey", "Light Screen", "|-sidestart|p1: Ash|move: Light Screen")
    assert "put up Light Screen, which halves special attacks" in causes_of(screen)
    rain, sand = use("p1", "Blissey", "Rain Dance", "|-weather|RainDance"), ["|-weather|Sandstorm"]
    assert causes_of(rain, [sand]) == "Ash's Blissey ended the sand with Rain Dance."
    assert causes_of(rain) == ""


@pytest.mark.parametrize(("what", "is_told"), [("critical", True), ("dealt", False)])
def test_a_roll_that_was_only_high_is_not_told(what, is_told):
    fact = Happened(text="It rolled", turn=1, last_turn=1, side="p1", what=what)
    luck = [roll(0.2).model_copy(update={"text": fact.text, "fact": fact, "after": 0.7})]
    said = (
        "It rolled. With the turn's choices made, Ash had 50% before that roll, and 70% after it."
    )
    assert causes_of(tosses(1)[0], luck=luck) == (said if is_told else "")


def told_roll(gain, after, turn=1):
    fact = Happened(text="It crit", turn=turn, last_turn=turn, side="p1", what="critical")
    return roll(gain, turn).model_copy(update={"text": fact.text, "fact": fact, "after": after})


def test_two_rolls_of_one_turn_are_told_by_their_worth():
    said = causes_of(tosses(1)[0], luck=[told_roll(0.06, 0.55), told_roll(0.16, 0.7)])
    assert said == " ".join(f"It crit. That roll was worth {n} points to Ash." for n in (6, 16))


def test_a_game_is_not_decided_while_a_roll_can_show_it_open():
    chances = [0.5, 0.9, 0.94, 0.96]
    assert story(tosses(4), chances).decided == 2
    assert story(tosses(4), chances, luck=[told_roll(0.25, 0.94, turn=2)]).decided == 3


def test_a_spent_pokemon_is_finished_off_and_trapping_it_is_no_play():
    quake = use("p1", "Dugtrio", "Earthquake", "|-damage|p2a: Blissey|0 fnt", "|faint|p2a: Blissey")
    spent, healthy = (("Dugtrio|100/100", f"Blissey|{hp}/100") for hp in (12, 50))
    assert (len(plays(quake, leads=spent)), len(plays(quake, leads=healthy))) == (0, 1)
    assert causes_of(quake, leads=spent).startswith("Earthquake finished off Blissey's last 12%")


@pytest.mark.parametrize(("blocked", "is_told"), [(5, True), (1, False)])
def test_a_sweep_tells_of_a_move_that_nearly_ran_out_of_pp(blocked, is_told):
    def ko(victim):
        lines = f"|-damage|p2a: {victim}|0 fnt", f"|faint|p2a: {victim}"
        return use("p1", "Linoone", "Extreme Speed", *lines)

    drum = use("p1", "Linoone", "Belly Drum", "|-setboost|p1a: Linoone|atk|6")
    stall = [use("p1", "Linoone", "Extreme Speed", "|-activate|p2a: Starmie|Protect")] * blocked
    first = [*ko("Starmie"), "|switch|p2a: Jolteon|Jolteon|100/100"]
    [text] = plays(drum, *stall, first, ko("Jolteon"), leads=("Linoone|100/100", LEADS[1]))
    assert text.endswith("Extreme Speed 7 times, and the move has only 8 PP.") == is_told


def test_a_substitute_passed_to_a_trapper_is_one_play():
    shelter = use("p1", "Zapdos", "Substitute", "|-start|p1a: Zapdos|Substitute")
    passing = use(
        "p1", "Zapdos", "Baton Pass", "|switch|p1a: Dugtrio|Dugtrio|100/100|[from] Baton Pass"
    )
    ko = use("p1", "Dugtrio", "Hidden Power", "|-damage|p2a: Celebi|0 fnt", "|faint|p2a: Celebi")
    assert plays(shelter, passing, ko, leads=("Zapdos|100/100", "Celebi|100/100")) == [
        "Zapdos passed a Substitute to Dugtrio. Ash's Dugtrio trapped Celebi with Arena Trap, and "
        "KO'd it with Hidden Power."
    ]
    quake = use("p1", "Dugtrio", "Rock Slide", "|-damage|p2a: Zapdos|0 fnt", "|faint|p2a: Zapdos")
    assert plays(quake, leads=("Dugtrio|100/100", "Zapdos|30/100")) == []


def test_a_frozen_spinner_is_told_with_what_the_spikes_then_cost():
    spin = use("p2", "Claydol", "Rapid Spin", "|-sidestart|p2: Gary|Spikes")
    freeze = use(
        "p1", "Blissey", "Ice Beam", "|-damage|p2a: Claydol|60/100", "|-status|p2a: Claydol|frz"
    )
    leave = ["|switch|p2a: Snorlax|Snorlax|100/100", "|-damage|p2a: Snorlax|88/100|[from] Spikes"]
    assert plays(spin, freeze, leave, leads=("Blissey|100/100", "Claydol|100/100")) == [
        "Blissey's Ice Beam left Gary's Claydol frozen. It never moved again. Without its Rapid "
        "Spin, Spikes took 12% HP from Gary's Team by turn 3."
    ]
    thaw = ["|-curestatus|p2a: Claydol|frz", *use("p2", "Claydol", "Rapid Spin")]
    assert plays(spin, freeze, thaw, leads=("Blissey|100/100", "Claydol|100/100")) == []


@pytest.mark.parametrize(
    ("move", "lines", "said"),
    [
        ("Knock Off", ["-enditem|p2a: Starmie|Leftovers"], "knocked off Starmie's Leftovers"),
        ("Thief", ["-item|p1a: Blissey|Leftovers"], "stole Starmie's Leftovers"),
        (
            "Trick",
            ["-item|p2a: Starmie|Choice Band", "-item|p1a: Blissey|Leftovers"],
            "Tricked its Choice Band onto Starmie",
        ),
    ],
)
def test_an_item_that_is_taken_is_a_play(move, lines, said):
    moved = (f"|{line}|[from] move: {move}" for line in lines)
    assert plays(use("p1", "Blissey", move, *moved)) == [f"Ash's Blissey {said}."]
    assert plays(use("p1", "Blissey", move)) == []


@pytest.mark.parametrize(("benched", "is_told"), [(7, True), (2, False)])
def test_a_sleep_that_was_sat_out_on_the_bench_is_told_if_it_was_long(benched, is_told):
    sing = use("p1", "Blissey", "Sing", "|-status|p2a: Starmie|slp")
    away = [["|switch|p2a: Jolteon|Jolteon|100/100"], *[[]] * benched]
    back = ["|switch|p2a: Starmie|Starmie|100/100 slp"]
    wake = ["|-curestatus|p2a: Starmie|slp", *use("p2", "Starmie", "Recover")]
    said = "Blissey's Sing left Gary's Starmie asleep. It did not move again until turn 11."
    assert plays(sing, *away, back, wake) == ([said] if is_told else [])


def test_spikes_are_told_once_they_have_cost_much():
    lay = use("p1", "Skarmory", "Spikes", "|-sidestart|p2: Gary|Spikes")
    entries = [
        [f"|switch|p2a: {each}|{each}|100/100", f"|-damage|p2a: {each}|75/100|[from] Spikes"]
        for each in ("Jolteon", "Blissey", "Snorlax")
    ]
    leads = "Skarmory|100/100", LEADS[1]
    assert plays(lay, lay, lay, *entries, leads=leads) == [
        "Ash's Skarmory began to lay Spikes. Gary's side had up to 3 layers of Spikes, and lost "
        "75% HP to them in all."
    ]
    assert plays(lay, lay, lay, *entries[:2], leads=leads) == []


def test_a_spin_is_a_play_once_the_spiker_has_fainted():
    lay = use("p1", "Skarmory", "Spikes", "|-sidestart|p2: Gary|Spikes")
    ko = use("p2", "Starmie", "Surf", "|-damage|p1a: Skarmory|0 fnt", "|faint|p1a: Skarmory")
    ko += ["|switch|p1a: Blissey|Blissey|100/100"]
    spin = use("p2", "Starmie", "Rapid Spin", "|-sideend|p2: Gary|Spikes")
    leads = "Skarmory|100/100", LEADS[1]
    assert plays(lay, ko, spin, leads=leads) == [
        "Gary's Starmie spun away 1 layer of Spikes. Skarmory, which laid them, had fainted on "
        "turn 2, and no more came."
    ]
    assert plays(lay, spin, ko, leads=leads) == []


def test_a_boost_that_did_great_harm_is_a_play_though_it_swept_nothing():
    dance = use("p1", "Tyranitar", "Dragon Dance", "|-boost|p1a: Tyranitar|atk|1")
    first = use("p1", "Tyranitar", "Rock Slide", "|-damage|p2a: Starmie|10/100")
    second = ["|switch|p2a: Zapdos|Zapdos|100/100"]
    second += use("p1", "Tyranitar", "Rock Slide", "|-damage|p2a: Zapdos|20/100")
    leads = "Tyranitar|100/100", LEADS[1]
    assert plays(dance, first, second, leads=leads) == [
        "Ash's Tyranitar used Dragon Dance, and the fight that followed cost Starmie 90% and "
        "Zapdos 80%."
    ]
    assert plays(dance, first, leads=leads) == plays(first, second, leads=leads) == []


def finished(name, winner, own, foes=("Gengar",), ending="played"):
    fields = {"players": ("Ash", name), "side": None, "team": None, "turns": 1, "log": ""}
    return GameRow(game=name, winner=winner, ending=ending, appeared=(own, foes), **fields)


def test_a_record_is_by_team_lead_and_foe_with_the_dice_taken_out():
    six = ["Zapdos", "Dugtrio", "Celebi", "Suicune", "Blissey", "Claydol"]
    games = [
        finished("a", "p1", six, ["Gengar", "Skarmory"]),
        finished("b", "p1", ["Celebi", "Zapdos"]),
        finished("c", "p2", ["Zapdos", "Snorlax", "Magneton"]),
        finished("d", None, six, ending="cut off"),
    ]
    rows = win_rates(
        games, [roll(0.3, name="a"), roll(0.1, name="b"), roll(-0.2, name="c")], is_one_player=False
    )
    assert {row.player for row in rows} == {"Ash"}  # Each of the others played once.
    assert [(row.by, row.name, row.games, row.wins, row.without_luck) for row in rows] == [
        ("all", "All games", 3, 2, 0.6),
        ("team", "Blissey, Celebi, Claydol, Dugtrio, Suicune, Zapdos", 2, 2, 0.8),
        ("team", "Magneton, Snorlax, Zapdos", 1, 0, 0.2),
        ("lead", "Zapdos", 2, 1, 0.45),
        ("lead", "Celebi", 1, 1, 0.9),
        ("foe", "Gengar", 3, 2, 0.6),
        ("foe", "Skarmory", 1, 1, 0.7),
    ]
    assert (rows[0].ci_low, rows[0].ci_high) == pytest.approx((0.2077, 0.9385), abs=1e-4)
    assert rows[0].without_luck_low < rows[0].ci_low
