"""The kinds of fact that all results use. Each check gives its fault, or "" if the fact is true."""

import math
import random
from collections.abc import Callable

from crucible.dex.view import SWITCH
from crucible.engine.choices import legal_actions
from crucible.engine.state import Plan
from crucible.engine.turn import PASS, advance, step
from crucible.engine.weather import action_speed
from crucible.sets.library import FITTED
from scripts.common import referee
from scripts.validate.claims.checks import Json
from scripts.validate.claims.duels import fault_in_duel
from scripts.validate.claims.scenes import has_first_move, member_of, move_in, scene

_PLAYOUTS = 100
_MOST_ERRORS = 4.5  # Standard errors by which playouts may stray from a chance.
_SAMPLES = 60  # Of a move whose power is left to chance.


def span_of(hit: Json) -> str:
    low, high = (100 * hit[end] // hit["max_hp"] for end in ("low", "high"))
    return f"{low}-{high}%"


def damage_range(fact: Json, name: str) -> tuple[int, int]:
    """The least and the most that one use of a move does, in the fact's position."""
    battle, move, rng = scene(fact, name), move_in(fact, name), random.Random(0)
    if name == "Beat Up":
        fewest = most = sum(not each.status.value for each in battle.p1.team)
    else:
        fewest, most = (2, 5) if move.most_hits == 5 else (move.most_hits, move.most_hits)
    tries = range(_SAMPLES if name in referee.LEFT_TO_CHANCE else 1)
    strikes = [
        [roll for _ in tries for roll in referee.rolls(battle, move, fact["critical"], strike, rng)]
        for strike in range(most)
    ]
    low, high = sum(map(min, strikes[:fewest])), sum(map(max, strikes))
    spared = battle.p2.active.hp - 1 if name == "False Swipe" else high
    return min(low, spared), min(high, spared)


def fault_in_hit(fact: Json) -> str:
    low, high = damage_range(fact, fact["move"])
    is_within = (
        fact["move"] in referee.LEFT_TO_CHANCE and fact["low"] <= low <= high <= fact["high"]
    )
    if (low, high) != (fact["low"], fact["high"]) and not is_within:
        return f"{fact['move']} does {low} to {high}, not {fact['low']} to {fact['high']}"
    full = scene(fact).p2.active.max_hp
    return "" if full == fact["max_hp"] else f"the target has {full} HP, not {fact['max_hp']}"


def fault_in_hardest_hit(fact: Json) -> str:
    harder = [name for name in fact["among"] if damage_range(fact, name)[1] > fact["high"]]
    return f"{harder[0]} does more than {fact['move']}" if harder else fault_in_hit(fact)


def fault_in_knockout(fact: Json) -> str:
    if fault := fault_in_hit(fact):
        return fault
    said, found = fact["chance"], _ko_chance(fact)
    error = math.sqrt(said * (1 - said) / _PLAYOUTS)
    room = 0 if said in (0, 1) else _MOST_ERRORS * error + 1 / _PLAYOUTS
    return f"it KOs in {found:.0%} of tries, not {said:.0%}" if abs(found - said) > room else ""


def _ko_chance(fact: Json) -> float:
    battle, move = scene(fact, fact["move"]), move_in(fact, fact["move"])
    if not fact["high"] or not battle.p2.active.hp:
        return 0.0
    if fact["hits"] == 1 and move.most_hits == 1 and move.name != "Beat Up":
        rng = random.Random(0)
        tries = range(_SAMPLES if move.name in referee.LEFT_TO_CHANCE else 1)
        rolls = [r for _ in tries for r in referee.rolls(battle, move, fact["critical"], 0, rng)]
        return sum(roll >= battle.p2.active.hp for roll in rolls) / len(rolls)
    playouts = referee.Playouts(battle, move, fact["critical"], random.Random(0))
    hits = 1 if move.explodes else fact["hits"]
    last = 2 * hits - 2  # The moment of the last hit.
    ends = [playouts.moment_of_fainting(2 * hits if hits > 1 else 1) for _ in range(_PLAYOUTS)]
    return sum(moment <= last for moment in ends) / _PLAYOUTS


def fault_in_outspeeds(fact: Json) -> str:
    battle = scene(fact)
    speeds = [action_speed(side.active) for side in battle.sides]
    if speeds != [fact["speed"], fact["other_speed"]]:
        return f"their Speeds are {speeds[0]} and {speeds[1]}"
    is_first = all(has_first_move(scene(fact), seed) for seed in range(8))
    return "" if is_first else "it does not always move first"


def fault_in_traps(fact: Json) -> str:
    victim = fact["defender"]
    battle = scene(fact | {"defender": victim | {"teammates": [victim["paste"]]}})
    battle.p1.plan = battle.p2.plan = Plan.NOTHING
    advance(battle)
    return "it may switch out" if legal_actions(battle.p2) >> SWITCH else ""


def status_given(fact: Json, name: str) -> str:
    """What the move leaves the defender with, on the first of several tries that takes hold."""
    for seed in range(_SAMPLES):
        battle = scene(fact, name)
        battle.dice.seed, battle.turn_cap = seed, 2
        advance(battle)
        step(battle, 0, PASS)
        if status := battle.p2.active.status.value:
            return status
    return ""


def fault_in_inflicts(fact: Json) -> str:
    found = status_given(fact, fact["move"])
    return "" if found == fact["status"] else f"it gives the status {found or 'none'}"


def fault_in_has(fact: Json) -> str:
    member = member_of(fact["paste"])
    has = fact["name"] in (*member.moves, member.item, member.ability)
    return "" if has == (fact["kind"] == "has") else f"the set says otherwise of {fact['name']}"


def fault_in_played(fact: Json) -> str:
    weights = {True: 0.0, False: 0.0}
    for each in FITTED.sets.get(fact["species"], []):
        member = each.member
        weights[fact["name"] in (*member.moves, member.item, member.ability)] += each.weight
    share = weights[True] and weights[True] / sum(weights.values())
    return "" if math.isclose(share, fact["share"], abs_tol=1e-6) else f"the share is {share:.1%}"


FACTS: dict[str, Callable[[Json], str]] = {
    "hit": fault_in_hit,
    "hardest_hit": fault_in_hardest_hit,
    "knockout": fault_in_knockout,
    "outspeeds": fault_in_outspeeds,
    "traps": fault_in_traps,
    "duel": fault_in_duel,
    "inflicts": fault_in_inflicts,
    "has": fault_in_has,
    "lacks": fault_in_has,
    "played": fault_in_played,
}
