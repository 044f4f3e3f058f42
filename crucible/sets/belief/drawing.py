"""Whole sets from a Belief. Each is legal, and agrees with all that was shown."""

from dataclasses import replace
from functools import lru_cache
from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, Move
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import Species
from crucible.dex.stats import Stats, calculate_stats
from crucible.dex.team import PokemonSet
from crucible.dex.view import View, sighted
from crucible.engine.build import Build
from crucible.engine.dice import Dice
from crucible.sets.belief.belief import Belief, attack_range, bent_speed
from crucible.sets.belief.beliefs import Beliefs, belief_about
from crucible.sets.belief.clues import ANY, BAND, Range, no_clues
from crucible.sets.belief.prior import BANDED_STATUS_MOVE, Candidate, odds_of_keeping
from crucible.sets.belief.repertoire import SLOTS, Repertoire, ivs_for, repertoire_of, with_moves
from crucible.sets.belief.spreads import Bending, Spread
from crucible.sets.library import FITTED
from crucible.sets.memo import remember
from crucible.sets.odds import index_at

_MOST_REMEMBERED: Final = 5000
_STATS: Final[dict[object, Stats]] = {}  # `search` draws the same sets again and again.


class Imagined:
    """A set in the making: a Candidate, with its item and then its moves."""

    def __init__(self, belief: Belief, candidate: Candidate, item: Item) -> None:
        self.item: Final = item
        self.moves: Final[list[Move]] = []
        self._belief: Final = belief
        self._candidate: Final = candidate
        self._repertoire: Final = belief.prior.repertoire
        self._names: Final[list[str]] = [item.value, candidate.ability.value]
        for move in belief.prior.shown:
            self.add(move)
        if candidate.power is not None:
            self.add(candidate.power)

    def is_full(self) -> bool:
        return len(self.moves) == SLOTS

    def can_add(self, move: Move) -> bool:
        is_open = self._belief.prior.is_open(move) and move.name not in self._names
        return is_open and not self._repertoire.clashes(move.name, self._names)

    def add(self, move: Move) -> None:
        self.moves.append(move)
        self._names.append(move.name)

    def add_strays(self, dice: Dice) -> None:
        """Fill the slots that are left, by how often the species has each move."""
        moves, odds = self._repertoire.ranked, self._repertoire.shares.copy()
        if self.item is Item.CHOICE_BAND:
            for index, move in enumerate(moves):
                odds[index] *= 1.0 if move.is_attack else BANDED_STATUS_MOVE
        for _ in range(len(moves)):
            index = index_at(odds, dice.fraction())
            odds[index] = 0.0
            if self.can_add(moves[index]):
                self.add(moves[index])
                if self.is_full():
                    return

    def build(self) -> Build:
        species, level, ivs = self._repertoire.species, self._repertoire.level, ivs_for(self.moves)
        key: object = (self._belief.clues, self._candidate, self.item is Item.CHOICE_BAND, ivs)
        stats = _STATS.get(key)
        if stats is None:
            spread = self._spread(ANY)
            stats = calculate_stats(species.base_stats, level, spread.nature, spread.evs, ivs)
            remember(_STATS, key, stats, _MOST_REMEMBERED)
        return build_from(species, level, stats, self.item, self._candidate.ability, self.moves)

    def member(self, hp: Range = ANY) -> PokemonSet:
        """`hp` is the range of its HP stat, if a log gives that."""
        spread = self._spread(hp)
        return replace(
            with_moves(self._candidate.known.member, self.moves),
            item=self.item.value,
            ability=self._candidate.ability.value,
            nature=spread.nature,
            evs=spread.evs,
        )

    def _spread(self, hp: Range) -> Spread:
        candidate, repertoire = self._candidate, self._repertoire
        ranges, own = self._belief.clues.given(candidate.ability), candidate.known.member
        band = BAND if self.item is Item.CHOICE_BAND else 1.0
        low, high = attack_range(candidate, ranges, False)
        sp_low, sp_high = attack_range(candidate, ranges, True)
        attack, sp_attack = Range(low / band, high / band), Range(sp_low, sp_high)
        usual, speed = candidate.known.figures.speed, ranges.speed
        bent = bent_speed(usual, speed)
        speed = Range(bent if bent > usual else speed.low, bent if bent < usual else speed.high)
        wanted = [hp, attack, ranges.bulk, sp_attack, ranges.sp_bulk, speed]
        ivs = ivs_for(self.moves)
        bending = Bending(repertoire.species.base_stats, repertoire.level, ivs, wanted)
        return bending.nearest(Spread(own.nature, own.evs))


def draw(belief: Belief, point: float, dice: Dice) -> Imagined:
    """From the set that lies at `point`, from 0 up to 1, when all are laid end to end."""
    place = index_at(belief.odds, point)
    candidate, repertoire = belief.prior.candidates[place], belief.prior.repertoire
    drawn = Imagined(belief, candidate, _draw_item(belief, place, dice))
    for move in _draw_kept(candidate.spare, belief.prior.slots, repertoire, dice):
        if dice.fraction() >= repertoire.change_of(move) and drawn.can_add(move):
            drawn.add(move)
    if not drawn.is_full():
        drawn.add_strays(dice)
    return drawn


def likeliest(belief: Belief) -> Imagined:
    """The item that is likeliest, on the set likeliest to hold it, with its likeliest moves."""
    prior, item = belief.prior, belief.prior.item
    if item is Item.UNKNOWN:
        chances = [belief.chance_of(each.item) for each in prior.items]
        item = prior.items[chances.index(max(chances))].item
    # First Hidden Power's type, since its chance may be spread over several sets.
    powers = [move for move, _ in _by_chance(belief) if move.plain is HIDDEN_POWER]
    odds = [
        belief.odds_with(place, item) if each.power is None or each.power is powers[0] else -1.0
        for place, each in enumerate(prior.candidates)
    ]
    candidate = prior.candidates[odds.index(max(odds))]
    best, likely = Imagined(belief, candidate, item), [move for move, _ in _by_chance(belief)]
    own = [move for move in likely if move in candidate.known.moves]
    for move in [*own, *candidate.known.moves, *likely, *prior.repertoire.ranked]:
        if not best.is_full() and best.can_add(move):
            best.add(move)
    return best


def draw_team(view: View, beliefs: Beliefs, point: float, dice: Dice) -> list[Build]:
    """Those seen come first, as in the View. The active one's set is that at `point`."""
    foe = view.foe
    team = [
        draw(beliefs.of(place), point if place == foe.place else dice.fraction(), dice).build()
        for place in range(len(foe.team))
    ]
    odds, partners = beliefs.unseen.odds.copy(), tuple([seen.species for seen in foe.team])
    while len(team) < foe.size:
        index = index_at(odds, dice.fraction())
        odds[index] = 0.0
        belief = about_unseen(beliefs.unseen.species[index], foe.active.level, partners)
        team.append(draw(belief, dice.fraction(), dice).build())
    return team


@lru_cache(maxsize=1024)
def about_unseen(species: Species, level: int, partners: tuple[Species, ...]) -> Belief:
    clues = no_clues(repertoire_of(FITTED, species, level))
    return belief_about(sighted(species, level), [each.name for each in partners], clues)


def build_from(
    species: Species, level: i64, stats: Stats, item: Item, ability: Ability, moves: list[Move]
) -> Build:
    pokemon = Pokemon(species, level, stats)
    pokemon.item, pokemon.ability = item, ability
    return Build(pokemon, stats, moves)


def _draw_item(belief: Belief, place: i64, dice: Dice) -> Item:
    prior = belief.prior
    if prior.item is not Item.UNKNOWN:
        return prior.item
    own = item = prior.candidates[place].known.item
    left = dice.fraction() * belief.odds[place] - belief.odds_with(place, own)
    if left < 0.0:
        return own
    for each in prior.items:
        odds = 0.0 if each.item is own else belief.odds_with(place, each.item)
        if odds > 0.0:
            left, item = left - odds, each.item
            if left < 0.0:
                break
    return item


def _draw_kept(spare: list[Move], slots: i64, repertoire: Repertoire, dice: Dice) -> list[Move]:
    if len(spare) <= slots:
        return spare
    kept = index_at(odds_of_keeping(spare, slots, repertoire), dice.fraction())
    return [move for place, move in enumerate(spare) if kept >> place & 1 == 1]


def _by_chance(belief: Belief) -> list[tuple[Move, float]]:
    return sorted(belief.moves(), key=lambda each: -each[1])
