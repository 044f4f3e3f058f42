"""What damage and move order say of a foe's stats.

A set from the library is a sketch: real spreads differ. So a set is not ruled out by a clue. It is
bent as little as will fit, and becomes less likely the further it has to bend.
"""

from functools import lru_cache
from typing import Final

from mypy_extensions import i64

from crucible.dex.chronicle import Act, Stance, hp_from
from crucible.dex.damage import damage
from crucible.dex.moves import HIDDEN_POWER, Move, move_named
from crucible.dex.pokemon import Pokemon, weather_between
from crucible.dex.species import Species
from crucible.dex.stats import NO_EVS, PERFECT_IVS, Stats, calculate_stats
from crucible.dex.view import Seen
from crucible.engine.build import own_version
from crucible.pilots.history import PokemonHistory

_LOWEST_ROLL: Final = 0.85
_USUAL_BEND: Final = 0.06  # A set that must bend so far is half as likely.
_USUAL_ERROR: Final = 0.025  # And so is one that misses by this much, bent as far as it can be.
_FLUKE: Final = 0.003  # The chance that a clue misleads, as a Quick Claw's does.
_SURPRISE: Final = 0.2  # That a hit lands where it should not, as when an ability is misjudged.
_GRAIN: Final = 6  # A bent stat is a multiple of this, so that the same sets recur in the memos.
_MOST_EVS: Final = Stats(252, 252, 252, 252, 252, 252)
# Their power depends on what the Chronicle leaves out.
_ERRATIC: Final = [
    move_named(name) for name in ("Pursuit", "Revenge", "Rollout", "Ice Ball", "Fury Cutter")
]


class _Bounds:
    """On the factor by which one stat is truly more than the set's."""

    def __init__(self) -> None:
        self.low = 0.0
        self.high = 99.0

    def narrow(self, low: float, high: float) -> None:
        self.low, self.high = max(self.low, low), min(self.high, high)

    def holds_one(self) -> bool:
        return self.low <= 1.0 <= self.high


class Clues:
    """The newest about one Pokémon, in lists as a PokemonHistory has them."""

    def __init__(self) -> None:
        self.dealt: list[Act] = []
        self.taken: list[Act] = []
        self.led: list[Act] = []
        self.trailed: list[Act] = []
        self._counts = 0, 0, 0, 0

    def renew(self, deeds: PokemonHistory) -> bool:
        """Hold just those that it has not held before, and say whether there are any."""
        dealt, taken, led, trailed = self._counts
        self._counts = len(deeds.dealt), len(deeds.taken), len(deeds.led), len(deeds.trailed)
        self.dealt, self.taken = deeds.dealt[dealt:], deeds.taken[taken:]
        self.led, self.trailed = deeds.led[led:], deeds.trailed[trailed:]
        return bool(self.dealt or self.taken or self.led or self.trailed)


class Fitting:
    """How likely a set is, given the clues, and its stats once it is bent to fit them."""

    def __init__(self, model: Pokemon, stats: Stats, moves: list[Move], ours: list[Seen]) -> None:
        self.likelihood = 1.0
        self.stats = stats
        self._model: Final = model
        self._own_stats: Final = stats
        self._moves: Final = moves
        self._ours: Final = ours
        self._bounds: Final = [_Bounds() for _ in range(6)]
        self._flukes: i64 = 0  # Hits that it could not have made, or not have taken,
        self._surprises: i64 = 0  # and those that an ability may explain.

    def read(self, clues: Clues) -> None:
        """Take in more. The result does not depend on how they were split."""
        for act in clues.dealt:
            self._read_hit(act, True)
        for act in clues.taken:
            self._read_hit(act, False)
        for act in clues.led:
            self._bounds[5].narrow(self._pace(act.target, act.user, act), 99.0)
        for act in clues.trailed:
            self._bounds[5].narrow(0.0, self._pace(act.user, act.target, act))
        self.likelihood = 1.0
        for count in range(self._flukes + self._surprises):
            self.likelihood *= _FLUKE if count < self._flukes else _SURPRISE
        self._bend()

    def speed_range(self) -> tuple[float, float]:
        """The Speed stats that the order of moves allows. An end that is open is far out."""
        bounds, speed = self._bounds[5], float(self._own_stats.speed)
        return bounds.low * speed, bounds.high * speed

    def _read_hit(self, act: Act, by_foe: bool) -> None:
        seen = self._own(act.target.species if by_foe else act.user.species)
        if seen is None or act.move in _ERRATIC:
            return
        foe = self._model
        user = _as_it_stood(foe if by_foe else seen, act.user)
        target = _as_it_stood(seen if by_foe else foe, act.target)
        move = own_version(self._moves if by_foe else list(seen.moves), act.move)
        screened = act.light_screen if move.special else act.reflect
        most = damage(user, target, move, act.weather, screened, act.critical)
        if most == 0:
            is_fluke = act.move is HIDDEN_POWER and by_foe
            self._flukes += i64(is_fluke)
            self._surprises += i64(not is_fluke)
            return
        # As factors of the highest roll. Each percentage shown may be out by one.
        unit = float(target.max_hp) / 100.0 / float(most)
        shown = float(act.target.hp - act.hp_left)
        low = max((shown - 1.0) * unit, 0.02)
        high = 50.0 if act.hp_left <= 1 else (shown + 1.0) * unit / _LOWEST_ROLL
        if by_foe:
            self._bounds[3 if move.special else 1].narrow(low, high)
        else:
            self._bounds[4 if move.special else 2].narrow(1.0 / high, 1.0 / low)

    def _pace(self, ours: Stance, theirs: Stance, act: Act) -> float:
        """The factor at which the foe would have tied with us."""
        seen = self._own(ours.species)
        if seen is None:
            return 1.0
        weather = weather_between(seen, self._model, act.weather)
        own = _as_it_stood(seen, ours).effective_speed(weather)
        foes = _as_it_stood(self._model, theirs).effective_speed(weather)
        return float(own) / float(max(foes, 1))

    def _bend(self) -> None:
        if all(bounds.holds_one() for bounds in self._bounds):
            return
        foe = self._model
        least, most = _extremes(foe.species, foe.level)
        bent = list(self._own_stats)
        for stat in range(1, 6):
            low, high = 0.9 * float(least[stat]), 1.1 * float(most[stat])  # With a nature.
            if stat == 2 or stat == 4:  # A defence also stands in for HP.
                low, high = low * least.hp / float(foe.max_hp), high * most.hp / float(foe.max_hp)
            bent[stat] = self._bent(bent[stat], self._bounds[stat], low, high, stat == 5)
        if tuple(bent) != self.stats:
            self.stats = Stats(bent[0], bent[1], bent[2], bent[3], bent[4], bent[5])

    def _bent(self, stat: int, bounds: _Bounds, least: float, most: float, exact: bool) -> int:
        low, high = bounds.low, bounds.high
        if bounds.holds_one():
            return stat
        wanted = (low + high) / 2.0 if low > high else low if low > 1.0 else high
        factor = min(max(wanted, least / stat), most / stat)
        error = max(max(low / factor, factor / high) - 1.0, 0.0)
        bend = max(factor, 1.0 / factor) - 1.0 + (_USUAL_BEND if exact else 0.0)
        self.likelihood *= max(_decay(bend / _USUAL_BEND) * _decay(error / _USUAL_ERROR), _FLUKE)
        if exact:  # Speed: it is far likelier to be past the mark than on it.
            return max(round(stat * factor) + (1 if factor > 1.0 else -1), 1)
        return max(round(stat * factor / _GRAIN) * _GRAIN, 1)

    def _own(self, species: Species) -> Seen | None:
        for seen in self._ours:
            if seen.species is species:
                return seen
        return None


@lru_cache(maxsize=1024)
def _extremes(species: Species, level: int) -> tuple[Stats, Stats]:
    """Its stats with no EVs, and with the most in each."""
    least = calculate_stats(species.base_stats, level, "", NO_EVS, PERFECT_IVS)
    return least, calculate_stats(species.base_stats, level, "", _MOST_EVS, PERFECT_IVS)


def _decay(distance: float) -> float:
    return 1.0 / (1.0 + distance * distance)


def _as_it_stood(model: Pokemon, stance: Stance) -> Pokemon:
    pokemon = Pokemon(model.species, model.level, NO_EVS)  # To make Stats would take longer.
    pokemon.max_hp, pokemon.speed = model.max_hp, model.speed
    pokemon.attack, pokemon.defense = model.attack, model.defense
    pokemon.sp_attack, pokemon.sp_defense = model.sp_attack, model.sp_defense
    pokemon.item, pokemon.ability, pokemon.status = model.item, model.ability, stance.status
    pokemon.hp = hp_from(stance.hp, model.max_hp)
    pokemon.boosts.copy_from(stance.boosts)
    return pokemon
