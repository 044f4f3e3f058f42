"""The checks of a review pass all that a review could say, and catch each way of falsifying it."""

import copy
import itertools
import random

import pytest
from helpers.games import PECK, ZAPDOS, played, review, written
from helpers.tiers import sizes
from helpers.tiny import member

import crucible
from crucible.dex.view import SWITCH
from crucible.protocol.replay import read_replay
from crucible.replays.game import game_of
from crucible.reviewer import causes, grading, reasons
from crucible.reviewer.advantages import advantages, merit
from crucible.reviewer.dangers import keeps, needed, risk
from crucible.reviewer.grounds import Contrast, wall
from crucible.reviewer.known_teams import with_teams
from crucible.reviewer.objections import objections
from crucible.reviewer.plays import plays_in
from crucible.reviewer.positions import Positions
from crucible.reviewer.records import SIDES
from crucible.reviewer.scene import Scene
from crucible.reviewer.timeline import Timeline
from crucible.run.entries import gauntlet_named
from crucible.teams.generated import generated_teams
from scripts.validate.claims.checking import CHECKS, Tally, claims_in

pytestmark = pytest.mark.usefixtures("compiled")


@pytest.fixture(scope="module")
def original():
    return review(written(PECK), team=ZAPDOS).to_dict()


def tallied(result):
    tally = Tally()
    tally.add(result, CHECKS["review"])
    return tally


def first(result, kind):
    return next(each for each in claims_in(result) if each["kind"] == kind)


def another_position(result):
    first(result, "knocks_out")["facts"][0]["attacker"]["status"] = "par"


def another_option(result):
    result["decisions"][0]["best"] = "Rest"


def a_figure_from_nowhere(result):
    first(result, "knocks_out")["text"] += " It had 12% HP."


def a_stranger(result):
    first(result, "knocks_out")["text"] += " Skarmory lays Spikes."


def a_move_never_shown(result):
    result["games"][0]["team"] = None


def no_critical_hit(result):
    game = result["games"][0]
    game["log"] = game["log"].replace("|-crit|", "|-hint|")


def a_swing_the_other_way(result):
    result["turning_points"][0] |= {"before": 0.1, "after": 0.6}


def a_decided_game(result):
    result["turns"][0]["win_chance"] = 0.1
    for roll in result["luck"]:
        roll["after"] = None


def a_game_decided_too_soon(result):
    result["games"][0]["decided"] = 1


def a_foe_that_never_came(result):
    result["decisions"][0]["met"] = "Skarmory"


def a_range_that_the_log_belies(result):
    game = result["games"][0]
    game["log"] = game["log"].replace("Gyarados|70/100", "Gyarados|97/100")


def a_fainted_foe(result):
    result["decisions"][0]["facing"] = "Claydol"


def test_a_true_review_passes(original):
    tally = tallied(original)
    assert (tally.faults, tally.reasoned) == ([], [True])


@pytest.mark.parametrize(
    ("falsify", "fault"),
    [
        (another_position, "Zapdos's status was"),
        (another_option, "it does not favour Rest"),
        (a_figure_from_nowhere, "no fact gives 12%"),
        (a_stranger, "no fact names Skarmory"),
        (a_move_never_shown, "had not shown Thunderbolt"),
        (no_critical_hit, "the log gives 0 for critical"),
        (a_swing_the_other_way, "it helped the other side"),
        (a_decided_game, "already decided"),
        (a_game_decided_too_soon, "still open"),
        (a_foe_that_never_came, "met another foe"),
        (a_range_that_the_log_belies, "on turn 1 it did 3%"),
        (a_fainted_foe, "Claydol had fainted"),
    ],
)
def test_a_falsified_review_is_caught(original, falsify, fault):
    result = copy.deepcopy(original)
    falsify(result)
    assert fault in "\n".join(tallied(result).faults)


def test_a_reason_that_passes_over_a_harder_move_of_the_foes_is_caught():
    """The foe is made to have shown Fire Blast, where it had shown Splash."""
    team = ZAPDOS + member("Skarmory", "Keen Eye", "Spikes", evs="252 HP")
    leads = "Zapdos|100/100", "Claydol|100/100"
    log = written(["|move|p2a: Claydol|Splash|p2a: Claydol"], [], leads=leads, sizes=(2, 2))
    game = game_of(read_replay(log, ""))
    known = with_teams(game, "p1", crucible.read_teams(team))
    view = Positions(game.events, known.teams, 0).view(0, game.turns[1].at)
    scene = Scene.as_known(view, game.turns[1].at, known.teams[0])
    row = {"game": "", "turn": 2, "side": "p1", "asked": "turn", "grade": "good", "chosen": "Rest"}
    row |= {"best": "Switch to Skarmory", "claims": _dumped([wall(scene, scene.ours[1])])}
    row |= {"pokemon": "Zapdos", "facing": "Claydol"}
    [told] = _dumped([known.row("")])
    assert tallied({"games": [told], "decisions": [row]}).faults == []
    told = told | {"log": told["log"].replace("Splash", "Fire Blast")}
    assert "Fire Blast does more" in tallied({"games": [told], "decisions": [row]}).faults[0]


@pytest.mark.parametrize("is_turn_ending", [True, False])
def test_a_replacement_that_is_denied_its_leftovers_is_caught(is_turn_ending):
    team = member("Skarmory", "Keen Eye", "Spikes").replace("Skarmory", "Skarmory @ Leftovers", 1)
    turn = ["|move|p2a: Claydol|Psychic|p1a: Zapdos", "|-damage|p1a: Zapdos|0 fnt"]
    turn += ["|faint|p1a: Zapdos", "|switch|p1a: Skarmory|Skarmory|80/100"]
    leads, leave = ("Skarmory|80/100", "Claydol|100/100"), ["|switch|p1a: Zapdos|Zapdos|9/100"]
    game = game_of(read_replay(written(leave, turn, leads=leads, sizes=(2, 2)), ""))
    known, choice = (
        with_teams(game, "p1", crucible.read_teams(team + ZAPDOS)),
        game.turns[1].choices[-1],
    )
    view = Positions(game.events, known.teams, 0).view(0, choice.at, choice.ask)
    scene = Scene.as_known(view, choice.at, known.teams[0], is_turn_ending)
    row = {"game": "", "turn": 2, "side": "p1", "asked": "replacement", "grade": "good"}
    row |= {"chosen": "Switch to Zapdos", "best": "Switch to Skarmory", "pokemon": "Zapdos"}
    row |= {"facing": "Claydol", "claims": _dumped([wall(scene, scene.ours[0])])}
    faults = tallied({"games": _dumped([known.row("")]), "decisions": [row]}).faults
    assert ["Skarmory had 86% HP" in each for each in faults] == ([] if is_turn_ending else [True])


def test_the_theft_of_another_item_is_caught():
    knock = ["|move|p1a: Zapdos|Knock Off|p2a: Gyarados"]
    knock += ["|-enditem|p2a: Gyarados|Leftovers|[from] move: Knock Off"]
    known = with_teams(game_of(read_replay(written(knock, []), "")), None, [])
    result = all_that_could_be_said(known, random.Random(0))
    assert tallied(result).faults == []
    first(result, "theft")["facts"][0]["item"] = "Lum Berry"
    assert "the log gives 0 for moved_item" in tallied(result).faults[0]


def test_a_reason_with_no_fact_is_counted(original):
    result = copy.deepcopy(original)
    result["decisions"][0]["claims"] = []
    assert tallied(result).reasoned == [False]


@pytest.mark.parametrize("games", sizes(2, 24))
def test_all_that_could_be_said_of_a_random_game_is_true(games):
    """Every third game is between odd Teams, and every second is reviewed with a paste."""
    usual, odd = (each.team for each in gauntlet_named("g4").opponents), generated_teams("odd")
    kinds, faults = set(), []
    for seed in range(games):
        pair = tuple(itertools.islice(odd if seed % 3 == 2 else usual, 2))
        game = game_of(read_replay(played(pair, seed, 12 + 2 * games, True)[0], ""))
        result = all_that_could_be_said(
            with_teams(game, "p1", pair[: seed % 2]), random.Random(seed)
        )
        faults += tallied(result).faults
        kinds |= {claim["kind"] for claim in claims_in(result)}
    assert faults == []
    assert len(kinds) >= (20 if games < 24 else 60)


def all_that_could_be_said(known, draws):
    """As a result. Two options are drawn at each choice, and each turn swings each way."""
    game, teams = known.game, known.teams
    positions, timeline = Positions(game.events, teams, 0), Timeline(game)
    rows = {"decisions": [], "swings": [], "plays": []}
    for turn, following in itertools.pairwise(game.turns):
        for choice in turn.choices:
            view = positions.view(choice.side, choice.at, choice.ask)
            rows["decisions"] += _decision(positions, view, choice, turn, draws)
        scene = Scene.with_hindsight(positions.view(0, following.at), following.at, teams)
        for after in (0.3, 0.7):
            found = causes.of_a_swing(timeline, turn, after - 0.5, [], [*causes.edges(scene)])
            rows["swings"].append(
                {"turn": turn.number, "before": 0.5, "after": after, "causes": _dumped(found)}
            )
    rows["plays"] = _dumped(plays_in(timeline, teams))
    rows = {key: [row | {"game": ""} for row in found] for key, found in rows.items()}
    return rows | {
        "games": _dumped([known.row("").model_copy(update={"ending": "forfeit"})]),
        "turns": [],
    }


def _decision(positions, view, choice, turn, draws):
    team = positions.teams[choice.side]
    moves = [at for at in range(len(view.me.active.moves)) if view.is_usable(at)]
    bench = [SWITCH + at for at, e in enumerate(view.me.team) if e.hp and e is not view.me.active]
    options = sorted({*(moves if view.me.active.hp else []), *bench} - grading._guessed(view, team))
    if len(options) < 2:
        return []
    scene, pair = positions.scene(view, choice), draws.sample(options, 2)
    contrast = Contrast(scene, *(reasons.option_in(scene, each) for each in pair))
    found = [g.claim for g in (*objections(contrast), *advantages(contrast))]
    found += [needed(scene, contrast.left_in(contrast.chosen)), risk(contrast), merit(contrast)]
    found.append(keeps(contrast))
    found = [each for each in found if each and not positions.timeline.belies(each)]
    chosen, best = (grading._option_name(view, each) for each in pair)
    names = {"pokemon": str(scene.active), "facing": str(scene.foe), "chosen": chosen, "best": best}
    place = {"turn": turn.number, "side": SIDES[choice.side], "grade": "good"}
    place["asked"] = grading._ASKED[choice.ask]
    return [names | place | {"claims": _dumped(found)}]


def _dumped(rows):
    return [row.model_dump(mode="json") for row in rows]
