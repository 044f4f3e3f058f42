"""What each foe may be, with odds: the library's sets, made to agree with all that it has shown."""

from functools import lru_cache
from typing import Final

from mypy_extensions import i64

from crucible.dex import types
from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import FRUSTRATION, HIDDEN_POWER, RETURN, Move, variant
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import Species, species_named
from crucible.dex.stats import Stats
from crucible.dex.view import Seen, View, sighted
from crucible.engine.build import Build, own_version
from crucible.engine.dice import Dice
from crucible.pilots.clues import Fitting
from crucible.pilots.history import PokemonHistory, SideHistory
from crucible.pilots.library import WRITTEN
from crucible.pilots.rules.guess import Usual, fit, usual_sets

_ODD_BAND: Final = 0.03  # The odds that a set has a Choice Band in place of its item.
_ODD_POWER: Final = 0.04  # And that its Hidden Power is of one particular other type.
_NEGLIGIBLE: Final = 0.01  # Of the likeliest set's odds.
_GRAINS: Final = 1 << 24

_POWER_TYPES: Final = [
    *(types.GRASS, types.ICE, types.FIRE, types.BUG, types.FLYING, types.ROCK),
    *(types.GROUND, types.GHOST, types.ELECTRIC),
]
_POWERS: Final = [variant(HIDDEN_POWER, each, 70) for each in _POWER_TYPES]
_POPULAR: Final = [(species_named(name), share) for name, share in WRITTEN.popularity.items()]
_ALL_SHARES: Final = sum(WRITTEN.popularity.values())


class Belief:
    """About one foe."""

    def __init__(self, foe: Seen, deeds: PokemonHistory, ours: list[Seen]) -> None:
        self.builds: Final[list[Build]] = []
        self.odds: Final[list[float]] = []
        self._total = 0.0
        sketches = [
            each
            for usual in usual_sets(WRITTEN, foe.species, foe.level)
            for each in _of(usual, foe)
        ]
        best = 0.0
        for sketch in sketches:
            sketch.fit_to(Fitting(sketch.build(foe, 0), deeds, ours))
            best = max(best, sketch.odds)
        for sketch in sketches:
            if sketch.odds >= _NEGLIGIBLE * best:
                ways = sketch.count_ways()
                for way in range(ways):
                    self.builds.append(sketch.build(foe, way))
                    self.odds.append(sketch.odds / float(ways))
                    self._total += self.odds[-1]

    def draw(self, dice: Dice) -> Build:
        left = self._total * float(dice.below(_GRAINS)) / float(_GRAINS)
        for index, odds in enumerate(self.odds):
            left -= odds
            if left < 0.0:
                return self.builds[index]
        return self.builds[-1]


class Beliefs:
    """About the foe's whole Team. Each is worked out again only when there is news of it."""

    def __init__(self, view: View, history: SideHistory) -> None:
        self._view: Final = view
        self._history: Final = history
        self._held: Final[dict[int, Belief]] = {}
        self._grounds: Final[dict[int, object]] = {}

    def update(self) -> None:
        ours = self._view.me.team
        our_items = [id(seen.item) for seen in ours]
        for place, foe in enumerate(self._view.foe.team):
            deeds = self._history.of(foe.species)
            grounds: object = (
                foe.moves, id(foe.item), id(foe.ability), foe.changed_moves, foe.goes_hungry,
                deeds.count_clues(), our_items,
            )  # fmt: skip
            if grounds != self._grounds.get(place):
                self._held[place], self._grounds[place] = Belief(foe, deeds, ours), grounds

    def about(self, place: i64) -> Belief:
        return self._held[place]

    def draw_team(self, dice: Dice) -> list[Build]:
        """Those seen come first, as in the View."""
        foe = self._view.foe
        team = [self.about(place).draw(dice) for place in range(len(foe.team))]
        taken = [seen.species for seen in foe.team]
        while len(team) < foe.size:
            taken.append(_draw_species(taken, dice))
            team.append(_unseen(taken[-1], foe.active.level).draw(dice))
        return team


class _Sketch:
    """A set with the moves seen, and the `spare` ones of its own that it may have room for."""

    def __init__(self, usual: Usual, odds: float, item: Item, seen: list[Move]) -> None:
        self.odds = odds
        self._stats = usual.stats
        self._item: Final = item
        self._ability: Final = usual.ability
        self._seen: Final = seen
        plain = [move.plain for move in seen]
        self._spare: Final = [move for move in usual.moves if move.plain not in plain]

    def fit_to(self, fitting: Fitting) -> None:
        self.odds *= fitting.likelihood
        self._stats = fitting.stats

    def count_ways(self) -> i64:
        return len(self._spare) if 0 < 4 - len(self._seen) < len(self._spare) else 1

    def build(self, foe: Seen, way: i64) -> Build:
        spare = [*self._spare[way:], *self._spare[:way]]
        ability = self._ability if foe.ability is Ability.UNKNOWN else foe.ability
        return build_from(foe, self._stats, self._item, ability, [*self._seen, *spare][:4])


def build_from(seen: Seen, stats: Stats, item: Item, ability: Ability, moves: list[Move]) -> Build:
    pokemon = Pokemon(seen.species, seen.level, stats)
    pokemon.item, pokemon.ability = item, ability
    return Build(pokemon, stats, moves)


def _of(usual: Usual, foe: Seen) -> list[_Sketch]:
    """The set itself, and the changes to it that only damage would tell of."""
    odds = usual.weight * fit(usual, foe, foe.goes_hungry)
    items = [(_item(usual, foe), 1.0)]
    has_struck = any(move.is_attack and not move.special for move in foe.moves)
    may_be_banded = foe.item is Item.UNKNOWN and has_struck and not foe.changed_moves
    if may_be_banded and usual.item is not Item.CHOICE_BAND:
        items.append((Item.CHOICE_BAND, _ODD_BAND))

    own = own_version(usual.moves, HIDDEN_POWER)
    powers = [(own, 1.0)]
    if HIDDEN_POWER in foe.moves and own is HIDDEN_POWER:
        powers = [(power, 1.0 / len(_POWERS)) for power in _POWERS]
    elif HIDDEN_POWER in foe.moves:
        powers += [(power, _ODD_POWER) for power in _POWERS if power.type is not own.type]
    return [
        _Sketch(usual, odds * item_odds * power_odds, item, _in_full(foe.moves, power))
        for item, item_odds in items
        for power, power_odds in powers
    ]


def _item(usual: Usual, foe: Seen) -> Item:
    if foe.item is not Item.UNKNOWN:
        return foe.item
    if usual.item is Item.LEFTOVERS and foe.goes_hungry:
        return Item.NONE
    return Item.NONE if usual.item is Item.CHOICE_BAND and foe.changed_moves else usual.item


def _in_full(moves: tuple[Move, ...], hidden_power: Move) -> list[Move]:
    full = []
    for move in moves:
        if move is RETURN or move is FRUSTRATION:
            full.append(variant(move, move.type, 102))
        else:
            full.append(hidden_power if move is HIDDEN_POWER else move)
    return full


def _draw_species(taken: list[Species], dice: Dice) -> Species:
    while True:
        left = dice.below(_ALL_SHARES)
        for species, share in _POPULAR:
            left -= share
            if left < 0 <= left + share and species not in taken:
                return species


@lru_cache(maxsize=1024)
def _unseen(species: Species, level: int) -> Belief:
    return Belief(sighted(species, level), PokemonHistory(), [])
