"""Scoring moves: each starts at 100, and each pass goes over them all in turn."""

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.stats import MAX_STAGE
from crucible.dex.types import ELECTRIC, FIRE, GRASS, GROUND, POISON, STEEL, WATER
from crucible.engine.choices import usable_moves
from crucible.engine.status import are_opposite_sexes
from crucible.engine.volatiles import NOBODY
from crucible.league.ai import viability
from crucible.league.ai.situation import AiContext, is_ranked, listed_power

_QUICK = ("Quick Attack", "Mach Punch", "Extreme Speed")
# What the test for the strongest move leaves in the AI's register.
_UNRANKED, _WEAKER, _STRONGEST = range(3)

ABSORBERS = {ELECTRIC: Ability.VOLT_ABSORB, WATER: Ability.WATER_ABSORB, FIRE: Ability.FLASH_FIRE}

_UNLOWERED = (Ability.CLEAR_BODY, Ability.WHITE_SMOKE)
# The abilities for which a move is marked down. One that has stopped the move is known after that.
FOILED_BY = {
    "Cotton Spore": (Ability.SPEED_BOOST, *_UNLOWERED),
    "Sand Attack": (Ability.KEEN_EYE, *_UNLOWERED),
    "Smokescreen": (Ability.KEEN_EYE, *_UNLOWERED),
    "Roar": (Ability.SUCTION_CUPS,),
    "Toxic": (Ability.IMMUNITY,),
    "Will-O-Wisp": (Ability.WATER_VEIL,),
    "Confuse Ray": (Ability.OWN_TEMPO,),
    "Swagger": (Ability.OWN_TEMPO,),
    "Attract": (Ability.OBLIVIOUS,),
    "Sheer Cold": (Ability.STURDY,),
    "Explosion": (Ability.DAMP,),
}


def scores(at: AiContext, *, sets_up: bool = False) -> dict[int, int]:
    """Of each slot that it can use. `sets_up` is for Sidney, on the first turn of the battle."""
    me, usable = at.me, usable_moves(at.me, True)
    known = [slot.move for slot in me.slots[: me.move_count]]
    moves = {slot: move for slot, move in enumerate(known) if usable >> slot & 1}
    estimates = {move: at.estimate(move) for move in known if listed_power(move) > 1}
    scored = {slot: 100 + penalty(at, move) for slot, move in moves.items()}
    for slot, move in moves.items():
        scored[slot] += _try_to_faint(at, move, estimates)
    for slot, move in moves.items():
        scored[slot] += viability.change(at, move)
    for slot, move in moves.items():
        scored[slot] += 2 * (sets_up and _is_a_set_up(move) and at.p(176))
    return scored


def best(at: AiContext, scored: dict[int, int]) -> int:
    """With no move to use, slot 0 is Struggle."""
    top = [slot for slot, score in scored.items() if score == max(scored.values())] or [0]
    return top[at.dice.below(len(top))]


def _try_to_faint(at: AiContext, move: Move, estimates: dict[Move, int]) -> int:
    if estimates.get(move, 0) >= at.foe.hp:
        return 0 if move.explodes else 6 if move.name in _QUICK else 4
    at.leftover = _UNRANKED
    if is_ranked(move):
        hardest = max(estimate for other, estimate in estimates.items() if is_ranked(other))
        at.leftover = _WEAKER if estimates[move] < hardest else _STRONGEST
    return -1 if at.leftover == _WEAKER else 2 * (at.effectiveness(move) == 4 and at.p(176))


def _is_a_set_up(move: Move) -> bool:
    return not move.is_attack and (move.confuses or not move.boosts.is_clear())


def penalty(at: AiContext, move: Move) -> int:
    """The first pass, for a move that would do nothing. Only the first penalty that fits counts."""
    if is_ranked(move):
        if at.effectiveness(move) == 0:
            return -10
        if move.type in ABSORBERS and at.foe_has(ABSORBERS[move.type]):
            return -12
        if (move.type is GROUND and at.foe_has(Ability.LEVITATE)) or _is_guarded(at, move):
            return -10
    if move.sound and at.foe_has(Ability.SOUNDPROOF):
        return -10
    if move.confuses and at.foe.volatiles.confusion:
        return -5
    if _is_futile(at, move) or (move.name in FOILED_BY and at.foe_has(*FOILED_BY[move.name])):
        return -10
    if move.explodes and not at.me.side.has_bench():
        return -10 if at.foe.side.has_bench() else -1
    return -8 if _is_needless(at, move) else 0


def _is_futile(at: AiContext, move: Move) -> bool:
    mine, foe = at.me.boosts, at.foe
    is_safeguarded = foe.side.safeguard > 0
    takes_no_status = foe.status is not Status.NONE or is_safeguarded
    match move.name:
        case "Swords Dance" | "Dragon Dance" | "Curse":
            return mine.attack == MAX_STAGE
        case "Amnesia":
            return mine.sp_defense == MAX_STAGE
        case "Double Team":
            return mine.evasion == MAX_STAGE
        case "Cotton Spore":
            return foe.boosts.speed == -MAX_STAGE
        case "Sand Attack" | "Smokescreen":
            return foe.boosts.accuracy == -MAX_STAGE
        case "Roar":
            return not foe.side.has_bench()
        case "Toxic":
            return foe.has_type(STEEL) or foe.has_type(POISON) or takes_no_status
        case "Will-O-Wisp":
            return at.is_resisted(move) or takes_no_status
        case "Confuse Ray" | "Swagger":
            return is_safeguarded
        case "Leech Seed":
            return foe.volatiles.seeded or foe.has_type(GRASS)
        case "Attract":
            return foe.volatiles.attracted_to != NOBODY or not are_opposite_sexes(at.me, foe)
        case "Torment":
            return foe.volatiles.tormented
        case "Sheer Cold":
            return foe.level > at.me.level
        case "Hyper Beam" | "Night Shade":
            return at.effectiveness(move) == 0 or _is_guarded(at, move)
        case "Explosion":
            return at.effectiveness(move) == 0
    return False


def _is_needless(at: AiContext, move: Move) -> bool:
    match move.name:
        case "Dragon Dance":
            return at.me.boosts.speed == MAX_STAGE
        case "Curse":
            return at.me.boosts.defense == MAX_STAGE
        case "Encore":
            return at.foe.volatiles.encore is not None
        case "Light Screen":
            return at.me.side.light_screen > 0
        case "Hail" | "Rain Dance":
            return at.me.battle.weather is move.weather
    return False


def _is_guarded(at: AiContext, move: Move) -> bool:
    """It tests for exactly double, so it shuns even a move that is twice super effective."""
    return at.foe_has(Ability.WONDER_GUARD) and at.effectiveness(move) != 2
