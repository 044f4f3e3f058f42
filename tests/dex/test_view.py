"""The public facts that a View keeps, and that `search`'s worlds keep too."""

import itertools
import random
from dataclasses import replace

import pytest
from helpers.bouts import BLISSEY, SNORLAX, Position, pokemon

from crucible.arena.battle import ScheduledBattle
from crucible.dex.moves import move_named
from crucible.engine.dice import Dice
from crucible.engine.sight import look
from crucible.evaluation.lockstep import in_lock_step
from crucible.pilots.search.world import World
from crucible.sets.belief.history import History
from crucible.teams.generated import generated_teams

LASTING = [
    *("Fly", "Solar Beam", "Sunny Day", "Outrage", "Rollout", "Uproar", "Bide", "Substitute"),
    *("Wrap", "Disable", "Ingrain", "Doom Desire", "Baton Pass", "Protect", "Rapid Spin", "Spore"),
]


def imagined(now):
    view = now.bout.p1.view
    look(now.us, view)
    world = World(view, History())
    world.update()
    world.imagine(0.5, Dice(1))
    return view, world.battle


def after(their_move, *turns):
    """Our View, and a world drawn from it, once Mew has used its move on a slower Snorlax."""
    for seed in itertools.count():  # Until it does not miss.
        mew = pokemon("Mew", their_move, "Splash")
        now = Position([replace(SNORLAX, moves=("Pound", "Splash")), BLISSEY], [mew], seed, "net")
        for ours, theirs in turns or [("Splash", their_move)]:
            now.play(ours, theirs)
        yield imagined(now)


@pytest.mark.parametrize("name", ["Solar Beam", "Fly", "Outrage", "Uproar", "Bide"])
def test_a_move_that_is_locked_in(name):
    view, world = next(after(name))
    assert view.foe.locked is world.p2.volatiles.locked is move_named(name)
    assert world.p2.volatiles.charged is move_named(name).charges
    assert view.me.locked is world.p1.volatiles.locked is None


def test_a_pending_doom_desire():
    view, world = next(after("Doom Desire", ("Splash", "Doom Desire"), ("Blissey", "Splash")))
    assert view.me.doom is world.p1.doom is move_named("Doom Desire")
    assert view.me.doom_turns == world.p1.doom_turns == 1
    assert 0 < world.p1.doom_damage < world.p1.team[0].max_hp / 2  # Snorlax's, not Blissey's.


def test_disable():
    tries = itertools.islice(after("Disable", ("Pound", "Splash"), ("Splash", "Disable")), 10)
    view, world = next(each for each in tries if each[0].me.disabled)
    assert view.me.disabled is world.p1.volatiles.disabled is move_named("Pound")


def test_binding():
    _, world = next(each for each in itertools.islice(after("Wrap"), 10) if each[0].me.bound)
    assert world.p1.volatiles.bound_turns > 0


def test_the_hits_that_a_substitute_has_taken():
    whole_view, whole = next(after("Substitute"))
    view, world = next(after("Substitute", ("Pound", "Substitute")))
    assert (whole_view.foe.substitute_hits, view.foe.substitute_hits) == (0, 1)
    assert 0 < world.p2.volatiles.substitute < 0.7 * whole.p2.volatiles.substitute


def test_pp_and_the_last_choices():
    view, _ = next(after("Growl", ("Pound", "Growl"), ("Blissey", "Growl"), ("Snorlax", "Splash")))
    assert view.me.active.pp == [55, 64]
    switches = [(each.turn, each.entering.name) for each in view.chronicle.switches]
    assert switches == [(2, "Blissey"), (3, "Snorlax")]


def test_showdown_tells_the_same(server):
    draws, teams = random.Random(0), generated_teams("lasting")

    def team():
        made = next(teams)
        members = (replace(each, moves=tuple(draws.sample(LASTING, 4))) for each in made.members)
        return replace(made, members=tuple(members))

    for seed in range(12):
        battle = ScheduledBattle(
            teams=(team(), team()), swapped=False, dice=seed, pilot_seeds=(seed, 1)
        )
        assert in_lock_step(server, battle, at_random=True, turn_cap=60).difference is None


def test_each_protect_in_a_row_halves_the_next_ones_chance():
    def odds(*ours):
        tries = after("Protect", *((move, "Protect") for move in ours))
        unhurt = next(each for each in tries if each[0].foe.active.hp == 100)
        return unhurt[1].p2.volatiles.protect_odds

    assert [odds("Pound"), odds("Pound", "Pound"), odds("Pound", "Blissey")] == [2, 4, 1]


def test_a_taunt_that_leaves_no_move_takes_no_pp():
    now = Position(
        [replace(SNORLAX, moves=("Splash", "Curse"))], [pokemon("Mew", "Taunt")], 0, "net"
    )
    now.play("Splash", "Taunt")
    view, world = imagined(now)
    assert view.usable == 0
    assert all(slot.pp > 0 for slot in world.p1.active.slots[:2])


def test_a_hyper_beam_that_knocks_out_still_costs_the_next_turn():
    def knock_out(seed):
        now = Position([SNORLAX, BLISSEY], [pokemon("Mew", "Hyper Beam")], seed, "net")
        now.us.active.hp = 1
        now.play("Splash", "Hyper Beam")
        return now

    now = next(each for each in map(knock_out, range(9)) if each.us.active.fainted)
    assert imagined(now)[1].p2.volatiles.recharge_turns == now.them.volatiles.recharge_turns == 2
