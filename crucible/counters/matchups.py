"""A member against one foe: whether it switches in, wins one on one, and revenges it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from crucible import defaults
from crucible.calculator.damage import damage_of, delay_of, name_of
from crucible.calculator.encounter import Encounter, Fighter, weather_from
from crucible.calculator.fresh import built
from crucible.counters.duels import Duel, Outcome, duel
from crucible.counters.tactics import is_repeatable
from crucible.dex.conditions import Weather
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.stats import MAX_STAGE, STAT_IDS
from crucible.dex.team import TEAM_SIZE, PokemonSet, Team
from crucible.dex.types import GHOST
from crucible.engine.choices import is_trapped

# Shares of full HP.
SHRUGGED_OFF = 1 / 3  # It can take this on the way in, whatever happens next.
TOO_HARD = 1 / 2  # It cannot call this safe, even if it goes on to win.
WORN_DOWN = 2 / 3  # What is left after some sand, Spikes or a hit, when a revenger comes in.

_UNLISTED_BOOSTS = {"Curse": {"atk": 1, "def": 1, "spe": -1}, "Belly Drum": {"atk": MAX_STAGE}}


class Blow(NamedTuple):
    """What one attack does, if it lands and is not critical."""

    move: Move
    low: int
    high: int
    full_hp: int  # The target's.

    @property
    def name(self) -> str:
        return name_of(self.move)

    @property
    def least(self) -> float:
        return self.low / self.full_hp

    @property
    def most(self) -> float:
        return self.high / self.full_hp


@dataclass(frozen=True)
class Matchup:
    """Make one with `matchup`, which remembers them."""

    member: PokemonSet
    foe: PokemonSet
    boosts: tuple[tuple[str, int], ...]  # The foe's, before any Intimidate.
    weather: Weather
    seed: str = defaults.SEED

    @cached_property
    def encounter(self) -> Encounter:
        """The foe is the attacker."""
        member, foe, boosts = self.member, self.foe, dict(self.boosts)
        full = built(foe).stats.hp
        has_drummed = "Belly Drum" in foe.moves and boosts.get("atk") == MAX_STAGE
        attacker = Fighter(
            foe,
            boosts=boosts,
            hp=full - full // 2 if has_drummed else None,
            is_intimidated=member.ability == "Intimidate",
            teammates=_teammates(foe),
        )
        traced = replace(member, ability=foe.ability) if member.ability == "Trace" else member
        return Encounter(attacker, Fighter(traced, teammates=_teammates(member)), self.weather)

    @cached_property
    def duel(self) -> Duel:
        return duel(self.encounter.battle, self.seed)

    @property
    def wins(self) -> bool:
        return self.duel.outcome is Outcome.WINS

    @property
    def answers(self) -> bool:
        return self._is_an_answer(self.duel)

    @cached_property
    def answers_after_a_hit(self) -> bool:
        """Though the foe has a free turn, as it does against a switch."""
        battle = self.encounter.battle
        return self.answers and self._is_an_answer(duel(battle, self.seed, is_switching_in=True))

    @cached_property
    def switches_in(self) -> bool:
        """It shrugs off the hardest attack, or it takes under half and is still an answer."""
        if self.is_picked_off:
            return False
        if not self.taken or self.taken.most <= SHRUGGED_OFF:
            return True
        return (self.taken.least + self.taken.most) / 2 < TOO_HARD and self.answers_after_a_hit

    @cached_property
    def revenges(self) -> bool:
        """Once the foe is worn down, it KOs before that can move, or traps it and wins."""
        encounter = self.encounter
        worn = _worn_down(encounter.attacker)
        if self.revenge and self.revenge.low >= (worn.hp or 0):
            return True
        if not self.traps:
            return False
        return duel(replace(encounter, attacker=worn).battle, self.seed).outcome is Outcome.WINS

    @property
    def traps(self) -> bool:
        return is_trapped(self.encounter.user)

    @property
    def is_trapped(self) -> bool:
        return is_trapped(self.encounter.target)

    @cached_property
    def is_picked_off(self) -> bool:
        """No teammate can help it, and the foe picks its moment: once it is worn down."""
        if not self.is_trapped:
            return False
        encounter = self.encounter
        worn = replace(encounter, defender=_worn_down(encounter.defender))
        return not (self.answers and duel(worn.battle, self.seed).holds)

    @property
    def taken(self) -> Blow | None:
        """The foe's hardest attack, other than Explosion."""
        return _hardest(each for each in self._blows_taken if is_repeatable(each.move))

    @property
    def dealt(self) -> Blow | None:
        """The member's."""
        return _hardest(each for each in self._blows_dealt if is_repeatable(each.move))

    @property
    def revenge(self) -> Blow | None:
        """The member's hardest attack that lands before the foe can move."""
        theirs, ours = self.encounter.speeds()
        return _first_strike(self._blows_dealt, ours > theirs)

    @property
    def explosion(self) -> Blow | None:
        """The foe's, if it can KO the member from full health."""
        return _hardest(each for each in self._blows_taken if each.move.explodes and each.most >= 1)

    @cached_property
    def _blows_taken(self) -> list[Blow]:
        return _blows(self.encounter, is_reply=False)

    @cached_property
    def _blows_dealt(self) -> list[Blow]:
        return _blows(self.encounter, is_reply=True)

    def _is_an_answer(self, played: Duel) -> bool:
        """A stalemate suits a foe that has Spikes to lay."""
        return played.holds and not (played.outcome is Outcome.WALLS and "Spikes" in self.foe.moves)


_remembered = lru_cache(maxsize=5_000)(Matchup)


def matchup(
    member: PokemonSet,
    foe: PokemonSet,
    *,
    boosts: Mapping[str, int] | None = None,
    weather: Weather = Weather.NONE,
    seed: str = defaults.SEED,
) -> Matchup:
    """`boosts` are the foe's. Weather that either's ability brings takes the place of `weather`."""
    weathers = (_weather_brought(member), _weather_brought(foe), weather)
    felt = next((each for each in weathers if each is not Weather.NONE), Weather.NONE)
    return _remembered(member, foe, tuple(sorted((boosts or {}).items())), felt, seed)


def answers_on(
    team: Team, foe: PokemonSet, *, boosts: Mapping[str, int] | None = None
) -> list[str]:
    """The species that answer the foe, in the Team's own weather."""
    weather = weather_of(team)
    pairs = (matchup(member, foe, boosts=boosts, weather=weather) for member in team.members)
    return [pair.member.species for pair in pairs if pair.answers]


def weather_of(team: Team) -> Weather:
    """What its own abilities bring for good, as Tyranitar's brings sand."""
    brought = map(_weather_brought, team.members)
    return next((each for each in brought if each is not Weather.NONE), Weather.NONE)


def boosts_of(member: PokemonSet) -> dict[str, int]:
    """Its stages after one turn of setting up. Empty if it cannot raise its attacks or Speed."""
    build = built(member)
    for move in build.moves:
        if purpose_of(move) is not Purpose.SET_UP:
            continue
        if move.name == "Curse" and build.pokemon.has_type(GHOST):
            continue
        gives = move.boosts
        stages = (gives.attack, gives.defense, gives.sp_attack, gives.sp_defense, gives.speed)
        listed = {stat: stage for stat, stage in zip(STAT_IDS[1:], stages, strict=True) if stage}
        boosts = _UNLISTED_BOOSTS.get(move.name, listed)
        if boosts.keys() & {"atk", "spa", "spe"}:
            return dict(boosts)
    return {}


@lru_cache(maxsize=5_000)
def _weather_brought(member: PokemonSet) -> Weather:
    armed = member if member.moves else replace(member, moves=("Splash",))
    return weather_from(armed, armed)


def _teammates(member: PokemonSet) -> tuple[PokemonSet, ...]:
    """Copies of it: one to be forced out to, or a whole gang for Beat Up."""
    return (member,) * (TEAM_SIZE - 1 if "Beat Up" in member.moves else 1)


def _blows(encounter: Encounter, *, is_reply: bool) -> list[Blow]:
    user, target = encounter.user, encounter.target
    if is_reply:
        user, target = target, user
    attacks = (move for move in user.build.moves if move.is_attack and not delay_of(user, move))
    damages = ((move, damage_of(user, target, move)) for move in attacks)
    return [Blow(move, each.low, each.high, target.max_hp) for move, each in damages if each.high]


def _hardest(blows: Iterable[Blow]) -> Blow | None:
    return max(blows, key=lambda blow: blow.low + blow.high, default=None)


def _first_strike(blows: list[Blow], is_faster: bool) -> Blow | None:
    lowest = 0 if is_faster else 1
    return _hardest(
        each for each in blows if each.move.priority >= lowest and not each.move.explodes
    )


def _worn_down(fighter: Fighter) -> Fighter:
    full = built(fighter.member).stats.hp
    return replace(fighter, hp=min(fighter.hp or full, math.ceil(WORN_DOWN * full)))
