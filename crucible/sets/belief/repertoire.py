"""What one species plays: the library's sets, and how often it has each move and item."""

from dataclasses import replace
from functools import lru_cache
from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.hidden_power import hidden_power_ivs
from crucible.dex.items import Item
from crucible.dex.moves import (
    ALL_MOVES,
    FRUSTRATION,
    HIDDEN_POWER,
    RETURN,
    Move,
    move_of,
    variant,
)
from crucible.dex.species import Species
from crucible.dex.stats import MOST_EVS, NO_EVS, PERFECT_IVS, Stats, calculate_stats
from crucible.dex.team import PokemonSet
from crucible.dex.types import NORMAL, types_among
from crucible.dex.witness import POWER_TYPES, item_bit
from crucible.sets.library import LEGAL, Library
from crucible.sets.odds import total
from crucible.sets.profile import Figures, KnownSet

SLOTS: Final = 4
POWERS: Final = [variant(HIDDEN_POWER, each, 70) for each in POWER_TYPES]
FULL_RETURN: Final = variant(RETURN, NORMAL, 102)
FULL_FRUSTRATION: Final = variant(FRUSTRATION, NORMAL, 102)
BANNED: Final = 1e-5  # The frequency of what today's rules forbid. An old replay may show it.

_FAST: Final = 80  # The base Speed from which an attacker is given Speed EVs.
# A set with fewer EVs in all, or in its favoured stat, was never given a spread.
_LEAST_SPENT: Final = 400
_LEAST_FAVOURED: Final = 100
_STRONG: Final = 60  # The least power of an improvised set's attacks.
# Each is of use only with a particular item or other move.
_DEPENDENT: Final = ("Trick", "Baton Pass", "Sleep Talk", "Endure", "Focus Punch", "Dream Eater")
_MOST_STATUS_MOVES: Final = 2  # Of an improvised set.
_MOST_IN_EACH: Final = Stats(252, 252, 252, 252, 252, 252)
# Each doubles a stat of the few species that hold it, and they hold little else.
_DOUBLING: Final = (Item.THICK_CLUB, Item.LIGHT_BALL, Item.DEEP_SEA_TOOTH)
_STAPLE_SMOOTHING: Final = 0.1


class ItemShare:
    def __init__(self, name: str, share: float) -> None:
        self.name: Final = name
        self.item: Final = Item(name)
        self.bit: Final = item_bit(self.item)
        self.share: Final = share


class Repertoire:
    """`moves` and `items` have all that is legal, the commonest first, and each adds up to 1."""

    def __init__(self, library: Library, species: Species, level: int) -> None:
        self.species: Final = species
        self.level: Final = level
        habits = library.habits(species.name)
        # The chance that a move which few of its sets have is replaced, and an item or an ability.
        self._move_change: Final[float] = habits.move_change
        self.item_change: Final[float] = habits.item_change
        self.ability_change: Final[float] = habits.ability_change

        self.moves: Final = _move_shares(library, species)
        self.ranked: Final = [*self.moves]
        self.shares: Final = [*self.moves.values()]
        entries = [(each.weight, each.member) for each in library.sets.get(species.name, [])]
        commonest = Item(entries[0][1].item) if entries else Item.NONE
        self.staple: Final = commonest if commonest in _DOUBLING else Item.NONE
        self.items: Final = _item_shares(library, species, self.staple is not Item.NONE)
        self.items_by_name: Final = {each.name: each for each in self.items}
        self.item_groups: Final = by_bit(self.items)
        self.band_share: Final = self.share_of_item(Item.CHOICE_BAND)
        self.power_share: Final = total([self.share_of(power) for power in POWERS])
        self.abilities: Final = [Ability(name) for name in LEGAL.abilities(species.name)]
        self._clashes: Final[dict[str, list[frozenset[str]]]] = LEGAL.clashes(species.name)

        entries = entries or [(1.0, PokemonSet(species=species.name, moves=()))]
        whole = total([weight for weight, _ in entries])
        self.sets: Final = [
            KnownSet(index, weight / whole, self._finished(member), species)
            for index, (weight, member) in enumerate(entries)
        ]
        self._changes: Final[dict[Move, float]] = {}
        for known in self.sets:
            for move in known.moves:
                less = self._move_change * known.weight * habits.familiarity
                self._changes[move] = self.change_of(move) - less
        self.even: Final = [1.0] * len(self.sets)
        # By partner, how much likelier each set is beside it.
        self.pulls: Final[dict[str, list[float]]] = {
            partner: [_pull(known, traits) for known in self.sets]
            for partner, traits in habits.partners.items()
        }

        base = species.base_stats
        least = calculate_stats(base, level, "", NO_EVS, NO_EVS)
        most = calculate_stats(base, level, "", _MOST_IN_EACH, PERFECT_IVS)
        self.least: Final = Figures(Stats(least.hp, *[stat * 9 // 10 for stat in least[1:]]))
        self.most: Final = Figures(Stats(most.hp, *[stat * 11 // 10 for stat in most[1:]]))

    def change_of(self, move: Move) -> float:
        """The chance that a set's move is replaced. One that all its sets have seldom is."""
        return self._changes.get(move, self._move_change)

    def share_of(self, move: Move) -> float:
        return self.moves.get(move, BANNED)

    def share_of_item(self, item: Item) -> float:
        for each in self.items:
            if each.item is item:
                return each.share
        return BANNED

    def clashes(self, name: str, others: list[str]) -> bool:
        """Whether a move, item or ability is illegal beside the others."""
        groups = self._clashes.get(name)
        if groups is not None:
            for group in groups:
                if all(each == name or each in others for each in group):
                    return True
        return False

    def barred_by(self, names: list[str]) -> list[str]:
        """The moves, items and abilities that are illegal beside these."""
        barred: list[str] = []
        for name in names:
            for group in self._clashes.get(name, []):
                missing = [each for each in group if each not in names]
                if len(missing) == 1:
                    barred.append(missing[0])
        return barred

    def _finished(self, member: PokemonSet) -> PokemonSet:
        """With whatever it lacks of four moves, an item, an ability and a spread."""
        ability = member.ability or self.abilities[0].value
        steals = "Thief" in member.moves or "Covet" in member.moves
        item = member.item or ("" if steals else self.items[0].name)
        moves = [move_of(member, name) for name in member.moves]
        if len(moves) < SLOTS:
            member = with_moves(member, self._filled(moves, [ability, item]))
        if sum(member.evs) < _LEAST_SPENT or max(member.evs) < _LEAST_FAVOURED:
            member = self._trained(member)
        return replace(member, ability=ability, item=item, level=self.level)

    def _filled(self, moves: list[Move], others: list[str]) -> list[Move]:
        """First a strong attack of each of its own types, then what it is likeliest to have."""
        species = self.species
        suited = [move for move in self.ranked if _suits(move, species)]
        own = [move for move in suited if is_own_type(move, species) and not move.explodes]
        own = [move for move in own if move.plain is not HIDDEN_POWER]
        for options, is_fussy in ((own, True), (suited, True), (self.ranked, False)):
            for move in options:
                names = [*others, *[each.name for each in moves]]
                is_open = len(moves) < SLOTS and move.name not in names
                is_wanted = is_open and not (is_fussy and _adds_little(move, moves))
                if is_wanted and not self.clashes(move.name, names):
                    moves = [*moves, move]
        return moves

    def _trained(self, member: PokemonSet) -> PokemonSet:
        """All in its better attack, and in Speed or else HP."""
        base = self.species.base_stats
        fast, slow = (252, MOST_EVS - 504) if base.speed >= _FAST else (MOST_EVS - 504, 252)
        if not _is_special(self.species):
            return replace(member, nature="Adamant", evs=Stats(slow, 252, 0, 0, 0, fast))
        return replace(member, nature="Modest", evs=Stats(slow, 0, 0, 252, 0, fast))


@lru_cache(maxsize=2048)
def repertoire_of(library: Library, species: Species, level: int) -> Repertoire:
    return Repertoire(library, species, level)


def by_bit(items: list[ItemShare]) -> list[ItemShare]:
    """One for each group of items that are ruled out together, with the whole group's share."""
    groups: dict[int, list[ItemShare]] = {}
    for each in items:
        groups.setdefault(each.bit, []).append(each)
    return [
        ItemShare(group[0].name, total([each.share for each in group])) for group in groups.values()
    ]


def as_listed(move: Move) -> Move:
    """As a Repertoire has it."""
    if move.plain is RETURN or move.plain is FRUSTRATION:
        return FULL_RETURN
    return variant(HIDDEN_POWER, move.type, 70) if move.plain is HIDDEN_POWER else move


def in_full(move: Move) -> Move:
    """Return and Frustration are taken to be at full power."""
    return FULL_RETURN if move is RETURN else FULL_FRUSTRATION if move is FRUSTRATION else move


def name_of(move: Move) -> str:
    """As a paste has it."""
    return f"{move.name} {move.type.name}" if move.plain is HIDDEN_POWER else move.name


def with_moves(member: PokemonSet, moves: list[Move]) -> PokemonSet:
    """And with the IVs and happiness that they need."""
    return replace(
        member,
        moves=tuple([name_of(move) for move in moves]),
        ivs=ivs_for(moves),
        happiness=0 if FULL_FRUSTRATION in moves else 255,
    )


def ivs_for(moves: list[Move]) -> Stats:
    for move in moves:
        if move.plain is HIDDEN_POWER:
            return _POWER_IVS[move]
    return PERFECT_IVS


_POWER_IVS: Final = {power: hidden_power_ivs(power.type.name) for power in POWERS}


def learnable(species: Species) -> list[Move]:
    """With each type of Hidden Power. Return stands for Frustration too."""
    moves: list[Move] = []
    learnset: int = LEGAL.learnset(species.name)
    for index, move in enumerate(ALL_MOVES):
        if learnset >> index & 1 == 1 and move is not FRUSTRATION:
            moves += POWERS if move is HIDDEN_POWER else [FULL_RETURN if move is RETURN else move]
    return moves


def is_own_type(move: Move, species: Species) -> bool:
    return move.is_attack and (move.type is species.type1 or move.type is species.type2)


def suitability(move: Move, species: Species) -> float:
    """Less than 1 for an attack that uses the lower of a species' two attacking stats."""
    base = species.base_stats
    if move.power == 0:
        return 1.0
    used = base.sp_attack if move.special else base.attack
    ratio = float(used) / float(max(base.attack, base.sp_attack))
    return ratio * ratio * ratio


def _move_shares(library: Library, species: Species) -> dict[Move, float]:
    """Its own counts, and a few more that go by what other species do with the same moves."""
    moves, habits = learnable(species), library.habits(species.name)
    rates: list[float] = [
        library.rate_of(name_of(move), is_own_type(move, species)) * suitability(move, species)
        for move in moves
    ]
    counts: list[float] = [habits.moves.get(name_of(move), 0.0) for move in moves]
    shares = _smoothed(counts, rates, SLOTS * habits.smoothing)
    return {moves[index]: shares[index] for index in _commonest_first(shares)}


def _item_shares(library: Library, species: Species, has_staple: bool) -> list[ItemShare]:
    habits = library.habits(species.name)
    names: list[str] = ["", *LEGAL.items]
    counts: list[float] = [habits.items.get(name, 0.0) for name in names]
    rates: list[float] = [library.share_of_item(name) for name in names]
    shares = _smoothed(counts, rates, _STAPLE_SMOOTHING if has_staple else habits.smoothing)
    return [ItemShare(names[index], shares[index]) for index in _commonest_first(shares)]


def _smoothed(counts: list[float], rates: list[float], added: float) -> list[float]:
    whole, scale = total(counts) + added, added / total(rates)
    return [(count + scale * rates[index]) / whole for index, count in enumerate(counts)]


def _commonest_first(shares: list[float]) -> list[int]:
    return sorted(range(len(shares)), key=lambda index: -shares[index])


def _is_special(species: Species) -> bool:
    """Whether its special attacks are the better, allowing for the bonus of its own types."""
    kinds = [each.special for each in types_among(species.type1, species.type2)]
    special = species.base_stats.sp_attack * (4 if True in kinds else 3)
    return special > species.base_stats.attack * (4 if False in kinds else 3)


def _suits(move: Move, species: Species) -> bool:
    """Whether it belongs on a plain set that uses the species' better attacking stat."""
    is_special = _is_special(species)
    if move.name in _DEPENDENT:
        return False
    if move.is_attack:
        return move.special == is_special and move.power >= _STRONG and not move.charges
    return (move.boosts.attack if is_special else move.boosts.sp_attack) <= 0


def _adds_little(move: Move, moves: list[Move]) -> bool:
    alike = [each for each in moves if each.is_attack == move.is_attack]
    if move.is_attack:
        return any(each.type is move.type for each in alike)
    return len(alike) >= _MOST_STATUS_MOVES


def _pull(known: KnownSet, traits: dict[str, float]) -> float:
    pull = traits.get(known.item_name, 1.0)
    for name in known.member.moves:
        pull *= traits.get(name, 1.0)
    return pull
