"""What each foe may be, with odds: the library's sets, made to agree with all that it has shown."""

from functools import lru_cache
from typing import Final

from mypy_extensions import i64

from crucible.dex import types
from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import FRUSTRATION, HIDDEN_POWER, RETURN, Move, variant
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import Species
from crucible.dex.stats import Stats
from crucible.dex.view import Seen, View, sighted
from crucible.engine.build import Build, own_version
from crucible.engine.dice import Dice
from crucible.pilots.belief.unseen import unseen_beside
from crucible.pilots.clues import Clues, Fitting
from crucible.pilots.history import PokemonHistory, SideHistory
from crucible.pilots.library import FITTED, Library
from crucible.pilots.odds import index_at, total
from crucible.pilots.rules.guess import Usual, fit, usual_sets

_ODD_BAND: Final = 0.03  # The odds that a set has a Choice Band in place of its item.
_ODD_POWER: Final = 0.04  # And that its Hidden Power is of one particular other type.

_NEGLIGIBLE: Final = 0.01  # Of the odds of the set that best fits what a foe has shown.

_POWER_TYPES: Final = [
    *(types.GRASS, types.ICE, types.FIRE, types.BUG, types.FLYING, types.ROCK),
    *(types.GROUND, types.GHOST, types.ELECTRIC),
]
_POWERS: Final = [variant(HIDDEN_POWER, each, 70) for each in _POWER_TYPES]


class Sketch:
    """A set with the moves seen, and the `spare` ones of its own that it may have room for."""

    def __init__(
        self, usual: Usual, odds: float, item: Item, moves: list[Move], foe: Seen, ours: list[Seen]
    ) -> None:
        self.usual: Final = usual
        self.prior: Final = odds
        self._moves: Final = moves
        self._spare: Final = [move for move in usual.moves if move.plain not in foe.moves]
        self._model: Final = Pokemon(foe.species, foe.level, usual.stats)
        self._model.item = item
        self._model.ability = usual.ability if foe.ability is Ability.UNKNOWN else foe.ability
        self.fitting: Final = Fitting(self._model, usual.stats, moves, ours)
        self._builds: Final[dict[int, Build]] = {}

    def count_ways(self) -> i64:
        return len(self._spare) if 0 < 4 - len(self._moves) < len(self._spare) else 1

    def build(self, way: i64) -> Build:
        build, model, stats = self._builds.get(way), self._model, self.fitting.stats
        if build is None or build.stats is not stats:
            moves = [*self._moves, *self._spare[way:], *self._spare[:way]][:4]
            build = self._builds[way] = build_from(model, stats, moves)
        return build


class Belief:
    """About one foe, for as long as it shows no new move, item or ability."""

    def __init__(self, foe: Seen, ours: list[Seen], library: Library = FITTED) -> None:
        sets = usual_sets(library, foe.species, foe.level)
        odds = [usual.weight * fit(usual, foe, foe.began_turn_hurt) for usual in sets]
        least = _NEGLIGIBLE * max(odds)
        self._sketches: Final[list[Sketch]] = []
        for usual, prior in zip(sets, odds, strict=True):
            if prior >= least:
                self._sketches.extend(_sketches_of(usual, prior, foe, ours))
        self._odds = [sketch.prior for sketch in self._sketches]
        self._clues: Final = Clues()

    def update(self, deeds: PokemonHistory) -> None:
        if self._clues.renew(deeds):
            for sketch in self._sketches:
                sketch.fitting.read(self._clues)
            self._odds = [each.prior * each.fitting.likelihood for each in self._sketches]

    def draw(self, point: float, dice: Dice) -> Build:
        """The set that lies at `point`, from 0 up to 1, when all are laid end to end."""
        sketch = self._sketches[index_at(self._odds, point)]
        return sketch.build(dice.below(sketch.count_ways()))

    def chances(self) -> list[tuple[Sketch, float]]:
        whole = total(self._odds)
        return [(each, self._odds[at] / whole) for at, each in enumerate(self._sketches)]

    def likeliest(self) -> Build:
        odds = [self._odds[at] / float(each.count_ways()) for at, each in enumerate(self._sketches)]
        return self._sketches[odds.index(max(odds))].build(0)


class Beliefs:
    """About the foe's whole Team."""

    def __init__(self, view: View, history: SideHistory) -> None:
        self._view: Final = view
        self._history: Final = history
        self._held: Final[dict[int, Belief]] = {}
        self._grounds: Final[dict[int, object]] = {}

    def update(self) -> None:
        ours = self._view.me.team
        our_sets = [(id(seen.item), id(seen.ability), seen.moves) for seen in ours]
        for place, foe in enumerate(self._view.foe.team):
            grounds: object = (
                foe.moves, id(foe.item), id(foe.ability), foe.changed_moves, foe.began_turn_hurt,
                our_sets,
            )  # fmt: skip
            if grounds != self._grounds.get(place):
                self._held[place], self._grounds[place] = Belief(foe, ours), grounds
            self._held[place].update(self._history.of(foe.species))

    def draw_team(self, point: float, dice: Dice) -> list[Build]:
        """Those seen come first, as in the View. The active one's set is that at `point`."""
        foe = self._view.foe
        team = [
            self._held[place].draw(point if place == foe.place else dice.fraction(), dice)
            for place in range(len(foe.team))
        ]
        if len(team) < foe.size:
            unseen = unseen_beside([seen.species for seen in foe.team])
            odds = unseen.odds.copy()
            while len(team) < foe.size:
                index = index_at(odds, dice.fraction())
                odds[index] = 0.0
                belief = _unseen(unseen.species[index], foe.active.level)
                team.append(belief.draw(dice.fraction(), dice))
        return team


def build_from(model: Pokemon, stats: Stats, moves: list[Move]) -> Build:
    pokemon = Pokemon(model.species, model.level, stats)
    pokemon.item, pokemon.ability = model.item, model.ability
    return Build(pokemon, stats, moves)


def _sketches_of(usual: Usual, odds: float, foe: Seen, ours: list[Seen]) -> list[Sketch]:
    """The set itself, and the changes to it that only damage would tell of."""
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
        Sketch(usual, odds * item_odds * power_odds, item, _in_full(foe.moves, power), foe, ours)
        for item, item_odds in items
        for power, power_odds in powers
    ]


def _item(usual: Usual, foe: Seen) -> Item:
    if foe.item is not Item.UNKNOWN:
        return foe.item
    if usual.item is Item.LEFTOVERS and foe.began_turn_hurt:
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


@lru_cache(maxsize=1024)
def _unseen(species: Species, level: int) -> Belief:
    return Belief(sighted(species, level), [])
