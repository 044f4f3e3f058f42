"""How `net` plays, and that nothing but its View and its seed has a say in that."""

import itertools
import json
from importlib.resources import files

import numpy as np
import pytest
from battling.bouts import (
    BLISSEY,
    SKARMORY,
    SNORLAX,
    SWAMPERT,
    TYRANITAR,
    ZAPDOS,
    Position,
    begun,
    generated_pairs,
    pokemon,
)
from battling.tiny import EXAMPLES

import crucible
from crucible.arena.bout import Bout, play_until_one_ends
from crucible.engine.sight import look
from crucible.evaluation.lockstep import ivs_of
from crucible.pilots.net.chooser import Net
from crucible.pilots.net.layout import WIDTH
from crucible.pilots.net.network import shipped
from crucible.pilots.registry import NET
from crucible.protocol.events import event_of
from crucible.protocol.view import ViewBuilder

REAL = crucible.read_teams([EXAMPLES / "tss.txt", EXAMPLES / "offence.txt"])
MAGNETON = pokemon("Magneton", "Thunderbolt", "Hidden Power Fire", ability="Magnet Pull")


@pytest.fixture(params=range(3))
def position(request):
    return lambda ours, theirs: Position(ours, theirs, request.param, "net")


def chance_of_winning(now):
    look(now.us, now.bout.p1.view)
    return now.bout.p1.chooser.chance_of_winning()


def both_nets(seed):
    bout = Bout(*REAL, 100, NET, NET)
    bout.keeps_steps = True
    bout.begin(seed, seed + 1, seed + 2, False)
    return bout


def test_it_attacks_with_the_move_that_wins(position):
    assert position([SWAMPERT], [TYRANITAR]).choice() in ("Surf", "Earthquake")


def test_it_brings_magneton_in_on_skarmory(position):
    now = position([SNORLAX, MAGNETON, BLISSEY], [SKARMORY, SNORLAX, BLISSEY])
    assert "Magneton" in now.choices_against("Spikes", "Spikes")


def test_its_chance_of_winning_follows_the_position(position):
    ahead = position([ZAPDOS, SWAMPERT, SNORLAX, BLISSEY], [SKARMORY])
    behind = position([SKARMORY], [ZAPDOS, SWAMPERT, SNORLAX, BLISSEY])
    assert chance_of_winning(behind) < 0.2
    assert chance_of_winning(ahead) > 0.8


@pytest.mark.usefixtures("compiled")
def test_it_beats_rules():
    result = crucible.duel("net", "rules", REAL, total=400, arena="engine")
    assert result.win_rate > 0.6


def test_the_network_gives_the_same_bits_in_any_batch():
    rows = np.random.default_rng(0).integers(-127, 128, (70, WIDTH), dtype=np.int8)
    together = shipped().judge(rows)
    assert len(np.unique(together.value)) > 10
    for size in (1, 3, 32):
        apart = [shipped().judge(rows[at : at + size]) for at in range(0, len(rows), size)]
        assert (np.concatenate([each.scores for each in apart]) == together.scores).all()
        assert (np.concatenate([each.value for each in apart]) == together.value).all()
    pairs = [shipped().judge_both(pair) for pair in np.split(together.trunk, len(rows) // 2)]
    assert (np.concatenate(pairs) == shipped().judge_both(together.trunk)).all()


def test_the_network_plays_as_it_was_trained():
    """The trainer stores its own outputs with the weights. Play differs only by rounding."""
    with files("crucible.pilots.net").joinpath("weights.npz").open("rb") as file:
        stored = dict(np.load(file))
    judged = shipped().judge(stored["sample_inputs"])
    played = {"scores": judged.scores, "value": judged.value}
    for name, outputs in (played | {"critic": shipped().judge_both(judged.trunk)}).items():
        trained = stored[f"sample_{name}"]
        assert np.sqrt(np.mean((outputs - trained) ** 2)) < 0.03 * trained.std(), name


def test_a_battle_goes_the_same_way_alone_or_among_others():
    alone, together = [both_nets(seed) for seed in range(4)], [both_nets(seed) for seed in range(4)]
    for bout in alone:
        bout.finish()
    while playing := [bout for bout in together if not bout.battle.is_over()]:
        play_until_one_ends(playing)
    assert [bout.steps for bout in together] == [bout.steps for bout in alone]
    assert alone[0].steps != alone[1].steps


def test_it_makes_the_same_choices_from_what_showdown_says(server):
    for seed, teams in enumerate([*itertools.permutations(REAL), *generated_pairs("arenas", 4)]):
        bout = begun(teams, seed, pilot="net")
        bout.keeps_steps = True
        bout.finish()
        reports = server.rerun(teams, seed, bout.steps, 100, inspect=True)["reports"]
        ivs = ivs_of(teams[0])
        witness = ViewBuilder.for_request(json.loads(reports[0]["requests"][0]), seed + 1, ivs)
        net = Net(witness.view)
        for (action, _), report in zip(bout.steps, reports[:-1], strict=True):
            for line in report["told"][0]:
                witness.hear(event_of(line.split("|")))
            if action >= 0:
                witness.be_asked(json.loads(report["requests"][0]))
                assert net.choose() == action, (seed, witness.view.turn)


def test_its_weights_are_small():
    assert len(files("crucible.pilots.net").joinpath("weights.npz").read_bytes()) <= 2_000_000
