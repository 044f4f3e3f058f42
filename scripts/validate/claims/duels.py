"""A second opinion on a duel, from plainer play than `counters` has.

Each side follows a Habit: it opens with one move, heals when it is low, and otherwise repeats one
attack. A duel's outcome is false if the side said to come off worse has a Habit that beats every
Habit of the other, nearly every time.
"""

import json
from functools import cache
from typing import NamedTuple

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.purpose import Purpose, purpose_of
from crucible.engine import turn
from crucible.engine.choices import usable_moves
from crucible.engine.state import Battle, Battler
from scripts.common.referee import copy_of
from scripts.validate.claims.checks import Json
from scripts.validate.claims.scenes import scene

_DUELS, _MAY_LOSE = 20, 1
_MOST_TURNS = 20
_HEALING = (Purpose.RECOVER, Purpose.REST, Purpose.WISH)
_HOLDS = ("wins", "walls", "phazes")


class Habit(NamedTuple):
    """Each move is a slot."""

    attack: int
    opener: int = 0
    times: int = 0  # That it uses the opener. A status move is used until it takes.
    heal: int = 0
    heals_below: float = 0.0  # A share of its HP.


def fault_in_duel(fact: Json) -> str:
    return _fault(json.dumps(fact))


@cache
def _fault(text: str) -> str:
    fact = json.loads(text)
    start, outcome = scene(fact), fact["outcome"]
    member = start.p2.active
    if not 0 < fact["times"] <= fact["played"]:
        return "the count of duels is impossible"
    if outcome == "phazes":
        can = any(
            purpose_of(move) in (Purpose.PHAZE, Purpose.PERISH_SONG) for move in member.listed
        )
        return "" if can else "it has no move that forces a foe out"
    if outcome in _HOLDS and _is_unbeatable(start, 0):
        return "with plain play the foe wins nearly every time"
    if outcome not in (*_HOLDS, "toss-up") and _is_unbeatable(start, 1):
        return "with plain play it wins nearly every time"
    return ""


def _is_unbeatable(start: Battle, side: int) -> bool:
    battle = copy_of(start)
    ours, theirs = (_habits(each.active) for each in (start.sides[side], start.sides[1 - side]))

    def beats(habit: Habit, reply: Habit) -> bool:
        pair, losses = (habit, reply) if side == 0 else (reply, habit), 0
        for seed in range(_DUELS):
            battle.copy_from(start)
            losses += _winner(battle, pair, seed) != side
            if losses > _MAY_LOSE:
                return False
        return True

    return any(all(beats(habit, reply) for reply in theirs) for habit in ours)


def _habits(pokemon: Battler) -> list[Habit]:
    """None explodes, which is a trade. None counts on what a switch or a Roar would undo."""
    foe = pokemon.foe
    undone = {
        Purpose.STATUS: foe.ability is Ability.NATURAL_CURE,
        Purpose.SET_UP: Purpose.PHAZE in map(purpose_of, foe.listed),
    }
    uses = {slot: purpose_of(move) for slot, move in enumerate(pokemon.listed) if not move.explodes}
    uses = {slot: use for slot, use in uses.items() if not undone.get(use)} or uses
    heals, opens = [(0, 0.0)], [(0, 0)]
    for slot, use in uses.items():
        if use in _HEALING:
            heals += [(slot, 0.5), (slot, 0.75)]
        elif use is not Purpose.ATTACK:
            opens += [(slot, 1), (slot, 3)] if use is Purpose.SET_UP else [(slot, 1)]
    return [Habit(slot, *first, *heal) for slot in uses for first in opens for heal in heals]


def _winner(battle: Battle, habits: tuple[Habit, Habit], seed: int) -> int | None:
    first, second = battle.p1.active, battle.p2.active
    battle.p1.left = battle.p2.left = 1  # So that Roar fails.
    battle.dice.seed, battle.turn_cap = seed, _MOST_TURNS
    turn.advance(battle)
    while not battle.is_over():
        turn.step(battle, _choice(first, habits[0]), _choice(second, habits[1]))
    return None if bool(first.hp) == bool(second.hp) else 0 if first.hp else 1


def _choice(pokemon: Battler, habit: Habit) -> int:
    usable, opener = usable_moves(pokemon, True), pokemon.listed[habit.opener]
    if purpose_of(opener) is Purpose.STATUS:
        is_opening = bool(habit.times) and pokemon.foe.status is Status.NONE
    else:
        is_opening = pokemon.battle.turn <= habit.times
    slot = habit.opener if is_opening else habit.attack
    if int(pokemon.hp) < habit.heals_below * int(pokemon.max_hp) and not pokemon.side.wish:
        slot = habit.heal
    return slot if usable >> slot & 1 else max(int(usable).bit_length() - 1, 0)
