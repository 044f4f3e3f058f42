"""Whole sets from a Belief. Each is legal, and agrees with all that was shown.

Its nature and EVs fit the clues, and are otherwise the nearest to the library set's own.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.facts import FACTS
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, Move
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import Species
from crucible.dex.stats import MOST_EVS, MOST_EVS_A_STAT, STAT_IDS, Stats, calculate_stats
from crucible.dex.team import PokemonSet
from crucible.dex.view import View, sighted
from crucible.engine.build import Build
from crucible.engine.dice import Dice
from crucible.sets.belief.belief import Belief, Beliefs, attack_range, belief_about, bent_speed
from crucible.sets.belief.clues import ANY, BAND, Range, no_clues
from crucible.sets.belief.prior import BANDED_STATUS_MOVE, Candidate, odds_of_keeping
from crucible.sets.belief.repertoire import SLOTS, Repertoire, ivs_for, repertoire_of, with_moves
from crucible.sets.library import FITTED
from crucible.sets.memo import remember
from crucible.sets.odds import index_at

_MOST_REMEMBERED: Final = 5000
_STATS: Final[dict[object, Stats]] = {}  # `search` draws the same sets again and again.

# For bending a spread.
_STEP: Final = 4  # EVs for a point, at level 100.
_MOST: Final = MOST_EVS_A_STAT // _STEP
_BUDGET: Final = MOST_EVS // _STEP
# Costs, in steps moved.
_MISSED: Final = 4000.0  # For each whole factor by which a stat is out of its range.
_NEW_RISE: Final = 55.0  # A nature that raises another stat,
_NEW_FALL: Final = 120.0  # or that lowers another.
_SPARE_ORDER: Final = (5, 2, 4, 1, 3)  # Which stats take the EVs that are left over.
_NATURES: Final = {
    name: (STAT_IDS.index(row["plus"]), STAT_IDS.index(row["minus"])) if row else (0, 0)
    for name, row in FACTS["natures"].items()
}


class Spread:
    def __init__(self, nature: str, evs: Stats) -> None:
        self.nature: Final = nature
        self.evs: Final = evs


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
        bending = _Bending(repertoire.species.base_stats, repertoire.level, ivs, wanted)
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


class _Bending:
    """`wanted` has a Range for each of the six stats. Those of the defences are of bulk."""

    def __init__(self, base: Stats, level: i64, ivs: Stats, wanted: list[Range]) -> None:
        self._level: Final = level
        self._born: Final = [2 * base[stat] + ivs[stat] for stat in range(6)]
        self._has_one_hp: Final = base.hp == 1
        self._wanted: Final = wanted
        self._rise: i64 = 0
        self._fall: i64 = 0
        self._hp = 0.0

    def nearest(self, own: Spread) -> Spread:
        usual = [evs // _STEP for evs in own.evs]
        own_rise, own_fall = self._rise, self._fall = _NATURES.get(own.nature, (0, 0))
        if self._miss(usual) == 0.0:
            return own
        best, best_steps, least = own.nature, usual, _MISSED * self._miss(usual)
        for nature in [own.nature, *_NATURES]:
            self._rise, self._fall = _NATURES.get(nature, (0, 0))
            fixed = _NEW_RISE if self._rise != own_rise else 0.0
            fixed += _NEW_FALL if self._fall != own_fall else 0.0
            if fixed >= least or (self._rise == 0 and nature != own.nature):
                continue
            for hp in self._hp_options(usual[0]):
                steps = self._steps(usual, hp)
                cost = fixed + _MISSED * self._miss(steps)
                for stat in range(6):
                    cost += float(abs(steps[stat] - usual[stat]))
                if cost < least:
                    best, best_steps, least = nature, steps, cost
        return Spread(best, Stats(*[_STEP * each for each in best_steps]))

    def _hp_options(self, usual: int) -> list[int]:
        low, high = self._span(0)
        return [min(max(each, low), high) for each in (usual, _MOST, _MOST // 2, 0)]

    def _steps(self, usual: list[int], hp: int) -> list[int]:
        """Each stat is moved into its range. Then those with room give or take the difference."""
        self._hp = self._stat(0, hp)
        lows, highs, steps = [hp], [hp], [hp]
        for stat in range(1, 6):
            low, high = self._span(stat)
            lows.append(low)
            highs.append(high)
            steps.append(min(max(usual[stat], low), high))
        spare: int = _BUDGET - sum(steps)
        for floors in (lows, [0] * 6):
            for stat in (4, 2, 3, 1, 5):
                moved = min(max(-spare, 0), steps[stat] - floors[stat])
                steps[stat], spare = steps[stat] - moved, spare + moved
        for must_have_some in (True, False):
            for stat in _SPARE_ORDER:
                if stat != self._fall and (usual[stat] > 0 or not must_have_some):
                    moved = min(spare, highs[stat] - steps[stat])
                    steps[stat], spare = steps[stat] + moved, spare - moved
        return steps

    def _span(self, stat: int) -> tuple[int, int]:
        """The fewest and the most steps that put a stat in its range, or nearest to it."""
        wanted = self._wanted[stat]
        low = min(self._count_below(stat, wanted.low), _MOST)
        return low, max(self._count_below(stat, wanted.high + 0.001) - 1, low)

    def _count_below(self, stat: int, figure: float) -> int:
        low, high = 0, _MOST + 1
        while low < high:
            middle = (low + high) >> 1
            if self._figure(stat, middle) < figure:
                low = middle + 1
            else:
                high = middle
        return low

    def _miss(self, steps: list[int]) -> float:
        self._hp, miss = self._stat(0, steps[0]), 0.0
        for stat, wanted in enumerate(self._wanted):
            figure = self._figure(stat, steps[stat])
            gap = max(max(wanted.low / figure, figure / wanted.high) - 1.0, 0.0)
            miss += gap * (10.0 if stat == 0 or stat == 5 else 1.0)  # These two are seen exactly.
        return miss

    def _figure(self, stat: int, steps: int) -> float:
        return self._stat(stat, steps) * (self._hp if stat == 2 or stat == 4 else 1.0)

    def _stat(self, stat: i64, steps: i64) -> float:
        born: i64 = self._born[stat]
        grown = (born + steps) * self._level // 100
        if stat == 0:
            return 1.0 if self._has_one_hp else float(grown + self._level + 10)
        tenths: i64 = 11 if stat == self._rise else 9 if stat == self._fall else 10
        return float((grown + 5) * tenths // 10)
