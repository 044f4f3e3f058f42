"""How `net` plays, and that nothing but its View and its seed has a say in that."""

import itertools
import json
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from helpers.bouts import (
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
from helpers.paths import EXAMPLES

import crucible
from crucible.arena.bout import Bout, play_until_one_ends
from crucible.dex.items import Item
from crucible.dex.stats import Stats
from crucible.engine.sight import look
from crucible.evaluation.lockstep import ivs_of
from crucible.pilots.net.chooser import Net
from crucible.pilots.net.layout import TEAM, TRUTH_WIDTH, WIDTH
from crucible.pilots.net.network import shipped
from crucible.pilots.registry import NET
from crucible.protocol.events import event_of
from crucible.protocol.view import ViewBuilder
from scripts import WEIGHTS
from scripts.common.logbook import digest_of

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
    walled = pokemon("Snorlax", "Body Slam", "Earthquake", ability="Thick Fat")
    now = position([walled, MAGNETON, BLISSEY], [SKARMORY, SNORLAX, BLISSEY])
    assert now.choice() == "Magneton"


def test_its_chance_of_winning_follows_the_position(position):
    ahead = position([ZAPDOS, SWAMPERT, SNORLAX, BLISSEY], [SKARMORY])
    behind = position([SKARMORY], [ZAPDOS, SWAMPERT, SNORLAX, BLISSEY])
    assert chance_of_winning(behind) < 0.2
    assert chance_of_winning(ahead) > 0.8


@pytest.mark.usefixtures("compiled")
def test_it_beats_rules():
    result = crucible.duel("net", "rules", REAL, total=400, arena="engine")
    assert result.win_rate > 0.6


def outputs(inputs, truth):
    judged = shipped().judge(inputs)
    odds = shipped().judge_both(judged, truth)
    return {"scores": judged.scores, "forecasts": judged.forecasts, "odds": odds}


def test_the_network_gives_the_same_bits_in_any_batch():
    draws = np.random.default_rng(0)
    inputs = draws.integers(-127, 128, (70, 2, WIDTH), dtype=np.int8)
    truth = draws.integers(-127, 128, (70, 2, TEAM, TRUTH_WIDTH), dtype=np.int8)
    for name, together in outputs(inputs, truth).items():
        assert len(np.unique(together)) > 10
        for size in (1, 3, 32):
            batches = (slice(at, at + size) for at in range(0, len(inputs), size))
            apart = [outputs(inputs[each], truth[each])[name] for each in batches]
            assert (np.concatenate(apart) == together).all()


def test_the_network_plays_as_it_was_trained():
    """The trainer stores its own outputs with the weights. Play differs only by rounding."""
    with files("crucible.pilots.net").joinpath("weights.npz").open("rb") as file:
        stored = dict(np.load(file))
    for name, played in outputs(stored["sample_inputs"], stored["sample_truth"]).items():
        trained = stored[f"sample_{name}"]
        assert np.sqrt(np.mean((played - trained) ** 2)) < 0.03 * trained.std(), name


def test_the_fitted_numbers_are_for_these_weights():
    """If this fails, run `python -m scripts.train.refit`."""
    fitted = json.loads(WEIGHTS.with_name("fitted.json").read_bytes())
    assert fitted["weights"] == digest_of(WEIGHTS)


def test_playing_leaves_no_trace_of_onnxruntimes_telemetry(tmp_path):
    """When that is on, it writes a device's id into the cache before it sends anything."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    env |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    code = "from crucible.pilots.net.network import shipped; shipped()"
    subprocess.run([sys.executable, "-c", code], env=env, check=True)
    assert not [*tmp_path.iterdir()]


def test_its_openings_vary():
    openings = Counter(both_nets(seed).p2.choose() for seed in range(60))
    assert len(openings) > 1


def test_it_reads_a_choice_band_from_the_damage():
    def assumed_item(item):
        metagross = pokemon("Metagross", "Earthquake", "Splash", item=item)
        metagross = replace(metagross, evs=Stats(252, 252, 0, 0, 0, 4), nature="Adamant")
        now = Position([SWAMPERT, BLISSEY], [metagross, SNORLAX], 0, "net")
        now.play("Splash", "Earthquake")
        now.choice()
        return now.bout.p1.chooser.inputs.situation.board.foe().now.item

    assert assumed_item("Choice Band") is Item.CHOICE_BAND
    assert assumed_item("Leftovers") is not Item.CHOICE_BAND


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
        reports = server.rerun(teams, seed, bout.steps, 100)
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
    assert len(files("crucible.pilots.net").joinpath("weights.npz").read_bytes()) <= 4_000_000
