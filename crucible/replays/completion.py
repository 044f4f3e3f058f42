"""Whole Teams that agree with what logs show of them. The Belief does the inferring."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_high, median_low
from typing import TypeVar

from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, Move
from crucible.dex.species import species_named
from crucible.dex.stats import Stats
from crucible.dex.team import PokemonSet
from crucible.dex.view import Seen, sighted
from crucible.engine.build import Build, build_of, own_version
from crucible.pilots.belief.unseen import unseen_beside
from crucible.pilots.history import PokemonHistory
from crucible.pilots.sketches import Belief, Sketch
from crucible.replays.shown import ShownSet, ShownTeam
from crucible.replays.spreads import Target, nearest_spread
from crucible.teams.edits import with_fitting_ivs

Members = Sequence[PokemonSet]
_T = TypeVar("_T")

_USUAL_POWERS = ("Grass", "Ice", "Fire", "Flying", "Bug", "Rock", "Ground", "Ghost", "Fighting")


@dataclass(frozen=True)
class Inference:
    """A whole set, with how likely its item and each of its moves is."""

    member: PokemonSet
    chances: dict[str, float]
    target: Target

    @property
    def fitted(self) -> "Inference":
        """With a spread that gives the damage and the order of moves that were seen."""
        return replace(self, member=nearest_spread(self.member, self.target))


@dataclass(frozen=True)
class Completion:
    inferred: list[Inference]  # Of those that appeared, in that order.
    unseen: list[PokemonSet]

    @property
    def members(self) -> list[PokemonSet]:
        return [*(each.member for each in self.inferred), *self.unseen]


class PossibleSets:
    """What one Pokémon may be. `games` has what it did in each, and the sets that it met."""

    def __init__(
        self, shown: ShownSet, games: Sequence[tuple[PokemonHistory, Members]] = ()
    ) -> None:
        self._shown, seen = shown, as_it_came(shown)
        by_game = (_sketches(seen, *game) for game in games or [(shown.deeds, ())])
        sets = [*zip(*by_game, strict=True)]  # Each is one set, as each game bends it.
        self._sets = [each for each in sets if _has_a_possible_power(each[0], shown)] or sets
        self._odds = [*map(_odds, self._sets)]
        self._chances, whole = defaultdict[str, float](float), sum(self._odds)
        for (sketch, *_), odds in zip(self._sets, self._odds, strict=True):
            for build in map(sketch.build, range(sketch.count_ways())):
                for name in (build.pokemon.item.value, *map(_name, build.moves)):
                    self._chances[name] += odds / whole / int(sketch.count_ways())

    def likeliest(self) -> Inference:
        alike = _choose(self._sets, self._odds, None)
        builds = map(alike[0].build, range(alike[0].count_ways()))
        return self._inference(alike, max(builds, key=self._count_right))

    def drawn(self, draws: random.Random) -> Inference:
        alike = _choose(self._sets, self._odds, draws)
        return self._inference(alike, alike[0].build(draws.randrange(alike[0].count_ways())))

    def _count_right(self, build: Build) -> float:
        return sum(self._chances[_name(move)] for move in build.moves)

    def _inference(self, alike: Sequence[Sketch], build: Build) -> Inference:
        shown, moves = self._shown, [*map(_name, build.moves)]
        if not _has_a_possible_power(alike[0], shown):
            kind = min(shown.hidden_powers, key=lambda name: (*_USUAL_POWERS, name).index(name))
            moves = [f"Hidden Power {kind}" if "Hidden Power" in name else name for name in moves]
        member = replace(
            alike[0].usual.member,
            species=shown.species,
            level=shown.seen.level,
            item=build.pokemon.item.value,
            ability=build.pokemon.ability.value,
            moves=tuple(moves),
            happiness=0 if "Frustration" in moves else 255,
        )
        target = _target(alike, shown.max_hp)
        return Inference(with_fitting_ivs(member), dict(self._chances), target)


def completions(
    shown: Sequence[ShownTeam], side: int, given: Members | None
) -> tuple[Completion, Completion]:
    """By side. `given` is the true Team of `side`, if that is known.

    Damage tells of two Pokémon at once. So both Teams first get the usual sets that fit best, then
    the foe's spreads are fitted to those, and last the spreads of `side` to the foe's.
    """
    side = side if given else 0
    ours, theirs = shown[side], shown[1 - side]
    own = given or [each.member for each in _infer(ours, usual_members(theirs))]
    foes = _complete(theirs, own)
    both = {1 - side: foes, side: _complete(ours, foes.members)}
    return both[0], both[1]


def as_own(member: PokemonSet) -> Seen:
    """As its player knows it, before the battle."""
    build = build_of(member)
    seen = Seen(build.pokemon.species, member.level, build.stats)
    seen.item, seen.ability, seen.moves = build.pokemon.item, build.pokemon.ability, build.listed
    return seen


def as_it_came(shown: ShownSet) -> Seen:
    """As its foe would know it, had it shown all that before the battle."""
    seen = sighted(species_named(shown.species), shown.seen.level)
    seen.moves = tuple(shown.moves)[:4]
    seen.changed_moves, seen.began_turn_hurt = bool(shown.changed_moves), shown.seen.began_turn_hurt
    seen.item = Item(shown.item.name) if shown.item else Item.UNKNOWN
    seen.ability = Ability(shown.ability.name) if shown.ability else Ability.UNKNOWN
    return seen


def usual_members(team: ShownTeam) -> list[PokemonSet]:
    """The library's sets that best fit the moves and items shown."""
    return [PossibleSets(each).likeliest().member for each in team.members]


def unseen_members(
    seen: Sequence[ShownSet], size: int, draws: random.Random | None = None
) -> list[PokemonSet]:
    """The likeliest, or else some that are drawn by their odds."""
    species, unseen = [each.seen.species for each in seen], []
    while len(species) < size:
        partners = unseen_beside(species)
        species.append(_choose(partners.species, partners.odds, draws))
        sets = PossibleSets(ShownSet(sighted(species[-1], 100), 0, None))
        unseen.append((sets.drawn(draws) if draws else sets.likeliest()).member)
    return unseen


def _complete(team: ShownTeam, foes: Members) -> Completion:
    inferred = [each.fitted for each in _infer(team, foes)]
    return Completion(inferred, unseen_members(team.members, team.size))


def _infer(team: ShownTeam, foes: Members) -> list[Inference]:
    return [PossibleSets(each, [(each.deeds, foes)]).likeliest() for each in team.members]


def _choose(options: Sequence[_T], odds: list[float], draws: random.Random | None) -> _T:
    return draws.choices(options, odds)[0] if draws else options[odds.index(max(odds))]


def _sketches(seen: Seen, deeds: PokemonHistory, foes: Members) -> list[Sketch]:
    belief = Belief(seen, [*map(as_own, foes)])
    if foes:
        belief.update(deeds)
    return [sketch for sketch, _ in belief.chances()]


def _odds(alike: Sequence[Sketch]) -> float:
    """Each game's clues rest on guesses at the foe's sets, so many are not taken at face value."""
    power = 1 / math.sqrt(len(alike))
    return alike[0].prior * math.prod(each.fitting.likelihood**power for each in alike)


def _target(alike: Sequence[Sketch], max_hp: int | None) -> Target:
    """Where games disagree, the middle one is believed."""
    stats = zip(*(each.fitting.stats for each in alike), strict=True)
    lows, highs = zip(*(each.fitting.speed_range() for each in alike), strict=True)
    return Target(Stats(*map(median_low, stats)), max_hp, (median_low(lows), median_high(highs)))


def _has_a_possible_power(sketch: Sketch, shown: ShownSet) -> bool:
    power = own_version(sketch.build(0).moves, HIDDEN_POWER)
    return HIDDEN_POWER not in shown.moves or power.type.name in shown.hidden_powers


def _name(move: Move) -> str:
    """As a paste has it."""
    return f"{move.name} {move.type.name}" if move.plain is HIDDEN_POWER else move.name
