"""The ranges that damage and the order of moves give a foe's stats.

A clue can mislead: in a replay our own stats may be guesses, and the Chronicle leaves out such
things as Flash Fire. So one that contradicts those before it takes their place.
"""

from functools import lru_cache
from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.dex.abilities import Ability
from crucible.dex.chronicle import Act, Stance, hp_from
from crucible.dex.damage import WEATHER_BALL, damage, doublings
from crucible.dex.moves import FRUSTRATION, HIDDEN_POWER, RETURN, Move, move_named
from crucible.dex.pokemon import Pokemon, weather_between
from crucible.dex.species import Species, species_named
from crucible.dex.stats import Stats
from crucible.dex.types import TYPES
from crucible.dex.view import Seen
from crucible.sets.belief.history import Clue, Kind
from crucible.sets.belief.repertoire import FULL_RETURN, POWERS, Repertoire

BAND: Final = 1.5
BOOSTER: Final = 1.1  # As Magnet is, to one type.

_OPEN: Final = 1e9
_LOWEST_ROLL: Final = 0.85
# Damage is worked out with a stat so large that rounding is lost in it, and then scaled.
_LARGE: Final = 64
_STANDARD: Final = 256
_ANYONE: Final = species_named("Mew")
_STANDARD_STATS: Final = Stats(300, _STANDARD, _STANDARD, _STANDARD, _STANDARD, _STANDARD)
# Their power depends on what the Chronicle leaves out.
_ERRATIC: Final = [
    WEATHER_BALL,
    *[move_named(name) for name in ("Pursuit", "Revenge", "Rollout", "Ice Ball", "Fury Cutter")],
]
# Those that a species may have or not, and that change damage or Speed.
_TELLING: Final = [
    *(Ability.THICK_FAT, Ability.GUTS, Ability.HUGE_POWER, Ability.HUSTLE, Ability.SWARM),
    *(Ability.SWIFT_SWIM, Ability.CHLOROPHYLL, Ability.CLOUD_NINE),
]


@mypyc_attr(acyclic=True)
class Range:
    def __init__(self, low: float, high: float) -> None:
        self.low: Final = low
        self.high: Final = high

    def narrowed(self, low: float, high: float) -> "Range":
        if low <= self.low and high >= self.high:
            return self
        if low > self.high or high < self.low:
            return Range(low, high)
        return Range(max(low, self.low), min(high, self.high))


ANY: Final = Range(0.0, _OPEN)
_ANY_POWER: Final = [ANY] * len(TYPES)


@mypyc_attr(acyclic=True)
class Ranges:
    """Of a foe's Figures. `attack` includes a Choice Band.

    `powers` has, by Hidden Power's type, the range of the attacking stat that its damage implies.
    """

    def __init__(
        self,
        attack: Range,
        sp_attack: Range,
        bulk: Range,
        sp_bulk: Range,
        speed: Range,
        powers: list[Range],
    ) -> None:
        self.attack = attack
        self.sp_attack = sp_attack
        self.bulk = bulk
        self.sp_bulk = sp_bulk
        self.speed = speed
        self.powers = powers

    def copy(self) -> "Ranges":
        return Ranges(self.attack, self.sp_attack, self.bulk, self.sp_bulk, self.speed, self.powers)


_UNLIMITED: Final = Ranges(ANY, ANY, ANY, ANY, ANY, _ANY_POWER)


class Limits:
    """What a species allows, before any clue."""

    def __init__(self, repertoire: Repertoire) -> None:
        species, least, most = repertoire.species, repertoire.least, repertoire.most
        self.repertoire: Final = repertoire
        self.legal: Final = Ranges(
            Range(least.attack, most.attack * BAND),
            Range(least.sp_attack, most.sp_attack * BOOSTER),
            Range(least.bulk, most.bulk),
            Range(least.sp_bulk, most.sp_bulk),
            Range(least.speed, most.speed),
            _ANY_POWER,
        )
        self.abilities_differ: Final = len(species.abilities) > 1 and any(
            ability in _TELLING for ability in species.abilities
        )


@mypyc_attr(acyclic=True)
class Clues:
    """The Ranges if a foe has its species' first ability, and if it has the second."""

    def __init__(self, limits: Limits, first: Ranges, second: Ranges) -> None:
        self.limits: Final = limits
        self.first: Final = first
        self.second: Final = second
        self._first_ability: Final = limits.repertoire.species.abilities[0]

    def given(self, ability: Ability) -> Ranges:
        return self.first if ability is self._first_ability else self.second


@lru_cache(maxsize=2048)
def no_clues(repertoire: Repertoire) -> Clues:
    limits = Limits(repertoire)
    return Clues(limits, limits.legal, limits.legal)


class Reader:
    """It reads the clues to any foe of `ours`."""

    def __init__(self, ours: list[Seen]) -> None:
        self._ours: Final = ours
        self._foe: Final = Pokemon(_ANYONE, 100, _STANDARD_STATS)  # These are refilled for each.
        self._own: Final = Pokemon(_ANYONE, 100, _STANDARD_STATS)
        self._legal = _UNLIMITED
        self._usual_hp = 0.0

    def read(self, clues: Clues, clue: Clue) -> Clues:
        """The same object if it tells nothing new."""
        limits, foe = clues.limits, self._foe
        repertoire, species = limits.repertoire, limits.repertoire.species
        foe.species, foe.type1, foe.type2 = species, species.type1, species.type2
        foe.level, foe.item = repertoire.level, repertoire.staple
        self._legal, self._usual_hp = limits.legal, repertoire.sets[0].figures.hp
        first = second = self._read(clues.first, clue, species.abilities[0])
        if limits.abilities_differ:
            second = self._read(clues.second, clue, species.abilities[1])
        is_same = first is clues.first and second is clues.second
        return clues if is_same else Clues(limits, first, second)

    def _read(self, ranges: Ranges, clue: Clue, ability: Ability) -> Ranges:
        act, kind = clue.act, clue.kind
        is_foes = kind is Kind.DEALT or kind is Kind.LED
        ours = act.target if is_foes else act.user
        seen = self._find(ours.species)
        if seen is None:
            return ranges
        self._foe.ability = ability
        self._become(seen)
        _stand(self._own, ours)
        _stand(self._foe, act.user if is_foes else act.target)
        if kind is Kind.LED or kind is Kind.TRAILED:
            return self._read_order(ranges, act, is_foes, seen)
        if act.move in _ERRATIC:
            return ranges
        if not is_foes:
            return self._read_taken(ranges, act, seen)
        if act.move is HIDDEN_POWER:
            return self._read_power(ranges, act)
        return self._read_dealt(ranges, act)

    def _read_order(self, ranges: Ranges, act: Act, has_led: bool, seen: Seen) -> Ranges:
        if act.hp_left == 0 and (not has_led or _may_wait(seen)):
            return ranges  # The one that fell may have chosen a move such as Roar.
        foe, own = self._foe, self._own
        weather = weather_between(own, foe, act.weather)
        foe.speed = _LARGE * _STANDARD
        scale = float(foe.effective_speed(weather)) / float(foe.speed)
        tie = float(own.effective_speed(weather))
        # The least Speed that reaches ours, or the most that does not pass it. Paralysis rounds.
        slack = 0.0 if scale == 1.0 else 1.0
        low, high = ((tie - slack) / scale, _OPEN) if has_led else (0.0, (tie + slack) / scale)
        legal = self._legal.speed
        if low > legal.high or high < legal.low:  # As with a Quick Claw.
            return ranges
        speed = _narrowed(ranges.speed, legal, low, high)
        if speed is not ranges.speed:
            ranges = ranges.copy()
            ranges.speed = speed
        return ranges

    def _read_dealt(self, ranges: Ranges, act: Act) -> Ranges:
        move = FULL_RETURN if act.move is RETURN or act.move is FRUSTRATION else act.move
        low, high = self._attack_for(act, move)
        had = ranges.sp_attack if move.special else ranges.attack
        legal = self._legal.sp_attack if move.special else self._legal.attack
        now = had if high == 0.0 else _narrowed(had, legal, low, high)
        if now is had:
            return ranges
        ranges = ranges.copy()
        if move.special:
            ranges.sp_attack = now
        else:
            ranges.attack = now
        return ranges

    def _read_power(self, ranges: Ranges, act: Act) -> Ranges:
        powers = ranges.powers
        for power in POWERS:
            low, high = self._attack_for(act, power)
            had = powers[power.type.index]
            now = had if high == 0.0 else had.narrowed(low, high)
            if now is not had:
                powers = powers.copy() if powers is ranges.powers else powers
                powers[power.type.index] = now
        if powers is not ranges.powers:
            ranges = ranges.copy()
            ranges.powers = powers
        return ranges

    def _attack_for(self, act: Act, move: Move) -> tuple[float, float]:
        """The range of the foe's attacking stat, or zeros if the move should have done nothing."""
        foe, own = self._foe, self._own
        foe.attack = foe.sp_attack = _LARGE * _STANDARD
        rate = float(_highest(foe, own, move, act)) / float(foe.attack)
        if rate == 0.0:
            return 0.0, 0.0
        least, most = _scaling_part(foe, own, move, act, float(own.max_hp))
        return least / rate, most / rate

    def _read_taken(self, ranges: Ranges, act: Act, seen: Seen) -> Ranges:
        foe, own, move = self._foe, self._own, act.move
        for known in seen.moves:
            move = known if known.plain is act.move else move
        own.attack, own.sp_attack = own.attack * _LARGE, own.sp_attack * _LARGE
        force = float(_highest(own, foe, move, act) * _STANDARD) / float(_LARGE) * self._usual_hp
        if force == 0.0 or move.power == 0:
            return ranges
        least, most = _scaling_part(own, foe, move, act, self._usual_hp)
        had = ranges.sp_bulk if move.special else ranges.bulk
        legal = self._legal.sp_bulk if move.special else self._legal.bulk
        now = _narrowed(had, legal, force / most, force / least if least > 0.0 else _OPEN)
        if now is had:
            return ranges
        ranges = ranges.copy()
        if move.special:
            ranges.sp_bulk = now
        else:
            ranges.bulk = now
        return ranges

    def _find(self, species: Species) -> Seen | None:
        for seen in self._ours:
            if seen.species is species:
                return seen
        return None

    def _become(self, seen: Seen) -> None:
        own = self._own
        own.species, own.level = seen.species, seen.level
        own.type1, own.type2 = seen.species.type1, seen.species.type2
        own.max_hp, own.speed = seen.max_hp, seen.speed
        own.attack, own.defense = seen.attack, seen.defense
        own.sp_attack, own.sp_defense = seen.sp_attack, seen.sp_defense
        own.item, own.ability = seen.item, seen.ability


def _narrowed(had: Range, legal: Range, low: float, high: float) -> Range:
    """A clue that asks for more than the species can have is taken to ask for its utmost."""
    return had.narrowed(min(max(low, legal.low), legal.high), max(min(high, legal.high), legal.low))


def _highest(user: Pokemon, target: Pokemon, move: Move, act: Act) -> i64:
    screened = act.light_screen if move.special else act.reflect
    return damage(user, target, move, act.weather, screened, act.critical)


def _scaling_part(
    user: Pokemon, target: Pokemon, move: Move, act: Act, max_hp: float
) -> tuple[float, float]:
    """The range of a hit's highest roll, less the two points that the formula adds to any."""
    point = (1.5 if user.has_type(move.type) else 1.0) * (2.0 if act.critical else 1.0)
    point *= float(1 << (doublings(move.type, target) + 2)) / 4.0
    # Each percentage was rounded up, except that only full health is 100.
    lost, percent = float(act.target.hp - act.hp_left), max_hp / 100.0
    least = (lost - float(act.target.hp < 100) - float(act.hp_left == 99)) * percent - 2.5 * point
    if act.hp_left <= 1:  # It may have had more to give.
        return least, _OPEN
    most = (lost + 1.0 + float(act.target.hp == 99)) * percent
    return least, (most + 1.0) / _LOWEST_ROLL + 1.0


def _stand(pokemon: Pokemon, stance: Stance) -> None:
    pokemon.status, pokemon.hp = stance.status, hp_from(stance.hp, pokemon.max_hp)
    pokemon.boosts.copy_from(stance.boosts)


def _may_wait(seen: Seen) -> bool:
    return any(move.priority < 0 for move in seen.moves)
