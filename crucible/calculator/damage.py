"""What a move does if it lands. One use of a move is a hit, which may be of several strikes."""

from functools import cache
from typing import Final, NamedTuple, TypeAlias

from crucible.dex import damage as formula
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import HIDDEN_POWER, Move, variant
from crucible.dex.pokemon import Pokemon
from crucible.dex.types import GHOST
from crucible.engine.abilities import is_immune
from crucible.engine.effect import effect_of
from crucible.engine.moves.attacks import MAGNITUDES
from crucible.engine.power import highest_damage
from crucible.engine.state import Battler
from crucible.engine.weather import felt_weather

Rolls: TypeAlias = tuple[int, ...]
"""Amounts of damage that are all as likely, from the lowest to the highest."""

PERCENTS: Final = range(85, 101)
DELAYED: Final = ("Future Sight", "Doom Desire")
RETALIATIONS: Final = (
    "Counter",
    "Mirror Coat",
    "Bide",
)  # Their damage is twice what the user took.

_NO_DAMAGE: Final[Rolls] = (0,) * len(PERCENTS)
_ARMOURS: Final = (Ability.BATTLE_ARMOR, Ability.SHELL_ARMOR)
_TWO_TO_FIVE: Final = {2: 3 / 8, 3: 3 / 8, 4: 1 / 8, 5: 1 / 8}
# Powers that are all as likely. Present is taken not to heal, and Spit Up follows three Stockpiles.
_POWERS: Final = {
    "Magnitude": [next(p for top, p in MAGNITUDES if roll < top) for roll in range(0, 100, 5)],
    "Present": [40, 40, 40, 40, 80, 80, 80, 120],
    "Spit Up": [300],
}


class Damage(NamedTuple):
    """Of one hit. `rolls` are its first strike's, and `low` and `high` are for all its strikes."""

    rolls: Rolls
    low: int
    high: int
    fewest_strikes: int
    most_strikes: int


def rolls(
    attacker: Pokemon,
    defender: Pokemon,
    move: Move,
    weather: Weather,
    screened: bool = False,
    critical: bool = False,
) -> Rolls:
    """The 16 of one strike, by the formula alone. `strike_rolls` knows the moves that need more."""
    highest = formula.damage(attacker, defender, move, weather, screened, critical)
    return _rolls_up_to(highest) if highest and formula.is_rolled(move) else (highest,) * 16


def damage_of(user: Battler, target: Battler, move: Move, critical: bool = False) -> Damage:
    counts = strike_counts(user, move)
    fewest, most = min(counts), max(counts)
    strikes = [strike_rolls(user, target, move, critical, strike) for strike in range(most)]
    low, high = sum(each[0] for each in strikes[:fewest]), sum(each[-1] for each in strikes)
    return Damage(_sixteen_of(strikes[0]) if strikes else _NO_DAMAGE, low, high, fewest, most)


def strike_counts(user: Battler, move: Move) -> dict[int, float]:
    """The chance of each number of strikes."""
    if move.name == "Beat Up":
        return {len(_gang(user)): 1.0}
    return _TWO_TO_FIVE if move.most_hits == 5 else {move.most_hits: 1.0}


def strike_rolls(
    user: Battler, target: Battler, move: Move, critical: bool, strike: int = 0, hit: int = 0
) -> Rolls:
    """`strike` counts the strikes before it in this hit, and `hit` the hits before, in a row."""
    move = as_used(user, move)
    if is_wasted_on(target, move) or would_fail(user, target, move):
        return _NO_DAMAGE
    weather, side = felt_weather(user.battle), target.side
    screened = (side.light_screen if move.special else side.reflect) > 0
    critical = critical and target.ability not in _ARMOURS and move.name not in DELAYED
    has = user.volatiles

    def at(power: int) -> Rolls:
        # Only the engine counts Charge, Mud Sport and the like, but it takes screens as they are.
        if critical or (screened and move.name == "Brick Break"):
            used = move if power == move.power else variant(move, move.type, power)
            return rolls(user, target, used, weather, False, critical)
        return _rolls_up_to(highest_damage(user, target, move, power))

    match move.name:
        case "Magnitude" | "Present" | "Spit Up":
            return tuple(sorted(amount for power in _POWERS[move.name] for amount in at(power)))
        case "Triple Kick":
            return at(move.power * (strike + 1))
        case "Fury Cutter":
            return at(move.power * max(has.fury, 1) << hit)
        case "Ice Ball" | "Rollout":
            rolled_so_far = has.progress if has.locked is move else 0
            return at(move.power << has.curled + rolled_so_far + hit)
        case "Pursuit":
            return at(effect_of(move).power(user, target, move))
        case "Psywave":
            return tuple(max(user.level * percent // 100, 1) for percent in range(50, 151))
        case "Beat Up":
            attack = _gang(user)[strike].species.base_stats.attack
            base = formula.contest(user.level, 10, attack, target.species.base_stats.defense)
            return _rolls_up_to(
                formula.modified(base, user, target, move, weather, screened, critical)
            )
        case "False Swipe":
            return tuple(min(amount, max(target.hp - 1, 0)) for amount in at(move.power))
    if formula.is_rolled(move):
        return at(formula.power_of(user, target, move))
    return (formula.fixed_damage(user, target, move),) * len(PERCENTS)


def has_roll(move: Move) -> bool:
    """Whether its damage comes from the formula, and is not fixed."""
    return formula.is_rolled(move) or move.name in _POWERS


def goes_by_hp(move: Move) -> bool:
    """Whether its damage depends on the HP that the target has left."""
    return move.one_hit_ko or move.name in ("Super Fang", "Endeavor", "False Swipe")


def name_of(move: Move) -> str:
    return f"{move.name} {move.type.name}" if move.plain is HIDDEN_POWER else move.name


def as_used(user: Battler, move: Move) -> Move:
    return formula.weather_ball(felt_weather(user.battle)) if move is formula.WEATHER_BALL else move


def is_wasted_on(target: Battler, move: Move) -> bool:
    """By its types or its ability."""
    is_unmasked = target.volatiles.identified and target.has_type(GHOST)
    return is_immune(target, move.type) or (formula.is_unaffected(target, move) and not is_unmasked)


def would_fail(user: Battler, target: Battler, move: Move) -> bool:
    match move.name:
        case "Dream Eater":
            return target.status is not Status.SLEEP
        case "Snore":
            return user.status is not Status.SLEEP
        case "Fake Out":
            return bool(user.volatiles.actions_taken > 0)
        case "Future Sight" | "Doom Desire":
            return bool(target.side.doom_turns > 0)
    return move.explodes and Ability.DAMP in (user.ability, target.ability)


def delay_of(user: Battler, move: Move) -> int:
    """How many turns after it is chosen it strikes."""
    if move is formula.SOLAR_BEAM and felt_weather(user.battle) is Weather.SUN:
        return 0
    return 2 if move.name in DELAYED else int(move.charges)


@cache
def _rolls_up_to(highest: int) -> Rolls:
    return tuple(formula.rolled(highest, percent) for percent in PERCENTS)


def _sixteen_of(amounts: Rolls) -> Rolls:
    """Evenly spaced, with both ends. Only a move whose power is left to chance has more."""
    if len(amounts) == len(PERCENTS):
        return amounts
    return tuple(amounts[place * (len(amounts) - 1) // 15] for place in range(16))


def _gang(user: Battler) -> list[Battler]:
    """Those who strike in its Beat Up."""
    return [each for each in user.side.team if each.hp > 0 and each.status is Status.NONE]
