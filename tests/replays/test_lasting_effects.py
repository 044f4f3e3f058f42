"""Torment, Transform and other rare effects are rebuilt from a log as the engine had them."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from helpers.games import ZAPDOS, played, review, written
from helpers.tiers import sizes

import crucible
from crucible.dex.view import Ask
from crucible.protocol.replay import read_replay
from crucible.replays.game import game_of
from crucible.reviewer.known_teams import KnownTeam
from crucible.reviewer.positions import Positions
from crucible.teams.generated import generated_teams

pytestmark = pytest.mark.usefixtures("compiled")

RARE = [
    *("Attract", "Charge", "Destiny Bond", "Focus Energy", "Foresight", "Grudge", "Imprison"),
    *("Lock-On", "Mimic", "Mud Sport", "Nightmare", "Rage", "Skill Swap", "Stockpile", "Torment"),
    *("Transform", "Water Sport", "Baton Pass", "Spore", "Swallow", "Confuse Ray"),
]
FIELDS = (
    *("attracted_to", "charge", "destiny_bond", "focus_energy", "identified", "grudge"),
    *("imprisoning", "lock_on_turns", "mud_sport", "nightmare", "raging", "stockpile"),
    *("tormented", "transformed", "water_sport", "borrowing"),
)


def effects_in(battle):
    found = {}
    for side in battle.sides:
        pokemon = side.active
        state = {name: getattr(side.volatiles, name) for name in FIELDS}
        state["attracted_to"] = state["attracted_to"] == pokemon.foe.place
        state["moves"] = [move.name for move in pokemon.listed]
        state["form"] = pokemon.species.name, pokemon.attack, pokemon.ability
        found |= {(side.index, name): value for name, value in state.items()}
    return found


@pytest.mark.parametrize("games", sizes(2, 30))
def test_each_turn_has_the_effects_that_the_engine_had(games):
    draws, teams, met = random.Random(0), generated_teams("rare"), Counter()

    def team():
        made = next(teams)
        members = (
            replace(each, moves=tuple(draws.sample(RARE, 4)), ability=ability, item="")
            for each, ability in zip(made.members, ("Guts", "Swarm", "Blaze") * 2, strict=False)
        )
        return replace(made, members=tuple(members))

    for seed in range(games):
        pair, true = (team(), team()), {}

        def watch(bout, true=true):
            if bout.battle.p1.ask is Ask.TURN:
                true[bout.battle.turn] = effects_in(bout.battle)

        game = game_of(read_replay(played(pair, seed, 50, True, watch)[0], ""))
        entries = [each for each in game.events if each.kind in ("switch", "drag")]
        orders = ({each.species: 0 for each in entries if each.side == side} for side in (0, 1))
        known = (
            KnownTeam(each.members, (*order,)) for each, order in zip(pair, orders, strict=True)
        )
        positions = Positions(game.events, tuple(known), 0)
        for turn in game.turns:
            rebuilt = effects_in(positions.hindsight(turn.at).next_foe().battle)
            assert rebuilt == true[turn.number], "\n".join(
                game.log.split("\n")[turn.at - 25 : turn.at]
            )
            met.update(name for (_, name), value in rebuilt.items() if value)
    assert len(met.keys() & {*FIELDS}) >= (8 if games < 30 else len(FIELDS))


def test_a_tormented_pokemon_is_graded_and_cannot_repeat_its_move():
    peck = ["|move|p1a: Zapdos|Drill Peck|p2a: Skarmory", "|-damage|p2a: Skarmory|90/100"]
    torment = ["|move|p2a: Skarmory|Torment|p1a: Zapdos", "|-start|p1a: Zapdos|Torment"]
    rest = ["|move|p1a: Zapdos|Rest|p1a: Zapdos", "|-fail|p1a: Zapdos"]
    log = written(peck + torment, rest, leads=("Zapdos|100/100", "Skarmory|100/100"))
    result = review(log, team=ZAPDOS)
    assert ([*result.decisions["turn"]], result.notes) == ([1, 2], [])
    assert {*result.options.query("turn == 2")["option"]} == {"Thunderbolt", "Rest"}
    game = crucible.play_on(log, turn=2, side="p1", team=ZAPDOS)
    assert "Drill Peck" not in str(game.options)
