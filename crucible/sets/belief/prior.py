"""A species' sets, weighed by the moves, item and ability that one of them has shown."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.dex import witness
from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import FRUSTRATION, HIDDEN_POWER, RETURN, Move, move_named
from crucible.dex.stats import Stats
from crucible.dex.view import Seen
from crucible.sets.belief.repertoire import (
    BANNED,
    POWERS,
    SLOTS,
    ItemShare,
    Repertoire,
    as_listed,
    by_bit,
    in_full,
)
from crucible.sets.memo import remember
from crucible.sets.odds import total
from crucible.sets.profile import NEGLIGIBLE, Kit, KnownSet, Profile

WORTH_LISTING: Final = 0.02  # The chance of a move.
BANDED_STATUS_MOVE: Final = 0.15  # How much rarer each status move is beside a Choice Band.

_TAKING: Final = [move_named(name) for name in ("Trick", "Thief", "Covet")]
_FOLDED: Final = 0.02  # A set with less than this of the best one's odds is folded into another.
_ROOM_LEFT: Final = 0.6  # Of the odds that a move was replaced, once one more has been.
_MOST_REMEMBERED: Final = 20_000
_COARSE_ITEMS: Final = witness.LEFTOVERS | witness.CHOICE_BAND


@mypyc_attr(acyclic=True)
class Candidate:
    """A library set with one ability and, if Hidden Power was shown, one type of that."""

    def __init__(self, fit: "_Fit", ability: Ability, power: Move | None, odds: float) -> None:
        self.known: Final = fit.known
        self.ability: Final = ability
        self.power: Final = power
        self.odds = odds
        self.spare: Final = fit.spare  # The set's own moves that it may yet show.
        # The odds that it has the set's own item, unless that is a Choice Band; and a Choice Band.
        self.own_item: Final = fit.own_item
        self.band: Final = fit.band


@mypyc_attr(acyclic=True)
class Holder:
    def __init__(self, place: i64, chance: float) -> None:
        self.place: Final = place  # Of a Candidate.
        self.chance: Final = chance  # That it has kept the move.


@mypyc_attr(acyclic=True)
class Option:
    """A move that it may have, with the Candidates that have it as their own."""

    def __init__(self, move: Move, is_shown: bool) -> None:
        self.move: Final = move
        self.is_shown: Final = is_shown  # Then it is a type of Hidden Power.
        self.holders: Final[list[Holder]] = []
        self.stray = 0.0  # The chance that any other Candidate has it.


@mypyc_attr(acyclic=True)
class _Fit:
    """How well a set explains the moves and item shown, Hidden Power's type aside."""

    def __init__(self, known: KnownSet) -> None:
        self.known: Final = known
        self.odds = known.weight
        self.power: Move | None = None
        self.spare: Final[list[Move]] = []
        self.room = 0.0  # The odds that one more of its moves was replaced.
        self.own_item = 0.0
        self.band = 0.0


class Prior:
    """Battles share it, so it depends on nothing but its key in `prior_of`."""

    def __init__(self, repertoire: Repertoire, foe: Seen, ruled_out: i64) -> None:
        self.repertoire: Final = repertoire
        self.item: Final = foe.item
        self._first_item: Final = _first_item(foe)
        self._has_power: Final = HIDDEN_POWER in foe.moves
        # Hidden Power is left out, since each Candidate has its own.
        self.shown: Final = [in_full(move) for move in _sorted(foe) if move is not HIDDEN_POWER]
        self.slots: Final[i64] = SLOTS - len(foe.moves)
        names = [move.name for move in foe.moves]
        self.barred: Final = repertoire.barred_by(names)
        self._taken: Final = [RETURN if move is FRUSTRATION else move for move in foe.moves]

        self.items: Final[list[ItemShare]] = (
            [each for each in repertoire.items if each.name not in self.barred]
            if self.barred
            else repertoire.items
        )
        self._item_groups: Final = by_bit(self.items) if self.barred else repertoire.item_groups
        self.candidates: Final[list[Candidate]] = []
        self._fold(foe, ruled_out)
        self.options: Final = self._list_options()
        self._ruled_out: Final = ruled_out
        odds = self._weights(False)
        self._stray_scale: Final = self._scale_strays(odds)
        self._list_strays()
        self._profiles: Final[list[Profile]] = []
        self._likely_ability: Final = self._ability(odds)
        self._likely_items: Final = self._rank_items(odds)

    def is_open(self, move: Move) -> bool:
        """Whether it may be among the moves that have not been shown."""
        return move.plain not in self._taken and move.name not in self.barred

    def stray(self, move: Move) -> float:
        """The chance that a move which the set lacks has replaced one of its own."""
        return min(self._stray_scale * self.repertoire.moves.get(move, 0.0), 1.0)

    def stray_item(self, item: Item, ruled_out: i64) -> float:
        """The odds that an item has replaced the set's own."""
        for each in self.items:
            if each.item is item:
                is_out = each.bit & ruled_out != 0
                return 0.0 if is_out else self.repertoire.item_change * each.share
        return 0.0

    def other_items(self, ruled_out: i64) -> float:
        """The odds that the item is neither the set's own nor a Choice Band."""
        if self.item is not Item.UNKNOWN:
            return 0.0
        room = 0.0
        for group in self._item_groups:
            room += group.share if group.bit & (ruled_out | witness.CHOICE_BAND) == 0 else 0.0
        return self.repertoire.item_change * room

    def profile(self, foe: Seen, ruled_out: i64, is_banded: bool) -> Profile:
        item = Item.CHOICE_BAND if is_banded else self._likeliest_item(ruled_out)
        ability = foe.ability
        if ability is Ability.UNKNOWN:
            ability = self._likely_ability
        for profile in self._profiles:
            model = profile.pokemon
            is_same_type = model.type1 is foe.type1 and model.type2 is foe.type2
            if model.item is item and model.ability is ability and is_same_type:
                return profile
        odds = self._weights(is_banded)
        self._profiles.append(Profile(foe, self._mean_stats(odds), item, ability, self._kit(odds)))
        return self._profiles[-1]

    def chance_of(self, option: Option, odds: list[float], whole: float) -> float:
        """`odds` are of the Candidates, and add up to `whole`."""
        held = min(self._held(option, odds) / whole, 1.0)
        return held + (1.0 - held) * option.stray

    def _held(self, option: Option, odds: list[float]) -> float:
        held = 0.0
        for holder in option.holders:
            held += odds[holder.place] * holder.chance
        return held

    def _fit(self, known: KnownSet, ruled_out: i64) -> _Fit:
        repertoire, fit = self.repertoire, _Fit(known)
        banding = odd_band = 1.0
        for move in known.moves:
            banding *= 1.0 if move.is_attack else BANDED_STATUS_MOVE
            if self.is_open(move):
                fit.spare.append(move)
            if move.plain not in self._taken:
                fit.room += repertoire.change_of(move)
            if move.plain is HIDDEN_POWER:
                fit.power = move
        fit.room = max(fit.room, BANNED)
        for shown in self.shown:
            move = as_listed(shown)
            if move in known.moves:
                fit.odds *= 1.0 - repertoire.change_of(move)
            else:
                fit.odds *= fit.room * repertoire.share_of(move)
                fit.room *= _ROOM_LEFT
                odd_band *= 1.0 if move.is_attack else BANDED_STATUS_MOVE

        change = repertoire.item_change
        if self.item is not Item.UNKNOWN:
            if self._first_item is not Item.NONE:
                own = 1.0 - change if known.item is self._first_item else 0.0
                fit.odds *= own + change * repertoire.share_of_item(self._first_item)
            fit.band = float(self.item is Item.CHOICE_BAND)
            fit.own_item = 1.0 - fit.band
            return fit
        if known.item is not Item.CHOICE_BAND:
            is_out = known.item_bit & ruled_out != 0 or known.item_name in self.barred
            fit.own_item = 0.0 if is_out else 1.0 - change
            odd_band *= banding * change * repertoire.band_share
        else:
            odd_band *= 1.0 - change + change * repertoire.band_share
        fit.band = 0.0 if ruled_out & witness.CHOICE_BAND else odd_band
        return fit

    def _fold(self, foe: Seen, ruled_out: i64) -> None:
        """Each ability and type of Hidden Power keeps a set at least, so that none is lost."""
        fits = [self._fit(known, ruled_out) for known in self.repertoire.sets]
        others = self.other_items(ruled_out)
        groups = [
            (ability, power)
            for ability in self._abilities(foe, ruled_out)
            for power in self._powers(ruled_out)
        ]
        best = 0.0
        for ability, power in groups:
            for fit in fits:
                weight = self._odds(fit, ability, power) * (fit.own_item + fit.band + others)
                best = max(best, weight)
        for ability, power in groups:
            first, first_odds, most, folded = fits[0], 0.0, -1.0, 0.0
            kept: i64 = len(self.candidates)
            for fit in fits:
                odds = self._odds(fit, ability, power)
                weight = odds * (fit.own_item + fit.band + others)
                if weight >= _FOLDED * best:
                    self.candidates.append(Candidate(fit, ability, power, odds))
                else:
                    folded += weight
                if weight > most:
                    first, first_odds, most = fit, odds, weight
            if len(self.candidates) == kept:
                self.candidates.append(Candidate(first, ability, power, first_odds * folded / most))

    def _odds(self, fit: _Fit, ability: Ability, power: Move | None) -> float:
        repertoire = self.repertoire
        change = repertoire.ability_change
        odds = fit.odds * (1.0 - change if ability is fit.known.ability else change)
        if power is None:
            return odds
        share = repertoire.share_of(power)
        if fit.power is None:
            return odds * share * fit.room
        change = repertoire.change_of(fit.power)
        own = 1.0 - change if fit.power is power else 0.0
        return odds * (own + change * share / repertoire.power_share)

    def _abilities(self, foe: Seen, ruled_out: i64) -> list[Ability]:
        species = foe.species
        possible = [
            each
            for each in species.abilities
            if witness.ability_bit(species, each) & ruled_out == 0
        ]
        legal = [each for each in possible if each in self.repertoire.abilities]
        if self.barred:
            legal = [each for each in legal if each.value not in self.barred]
        return legal or possible or species.abilities

    def _powers(self, ruled_out: i64) -> list[Move | None]:
        if not self._has_power:
            return [None]
        possible: list[Move | None] = [
            each for each in POWERS if witness.power_bit(each.type) & ruled_out == 0
        ]
        return possible or [*POWERS]  # A log that was edited may leave none.

    def _list_options(self) -> list[Option]:
        options: dict[Move, Option] = {}
        for place, candidate in enumerate(self.candidates):
            if candidate.power is not None:
                _option(options, candidate.power, True).holders.append(Holder(place, 1.0))
            if self.slots > 0:
                for at, move in enumerate(candidate.spare):
                    kept = self._chance_kept(candidate.spare, at)
                    kept *= 1.0 - self.repertoire.change_of(move)
                    _option(options, move, False).holders.append(Holder(place, kept))
        return list(options.values())

    def _chance_kept(self, spare: list[Move], at: i64) -> float:
        """That a move is not among those which made way for the moves shown."""
        if len(spare) <= self.slots:
            return 1.0
        odds, kept = odds_of_keeping(spare, self.slots, self.repertoire), 0.0
        for group in range(len(odds)):
            kept += odds[group] if group >> at & 1 == 1 else 0.0
        return kept / total(odds)

    def _scale_strays(self, odds: list[float]) -> float:
        """So that the chances of the unseen moves add up to the slots that are left."""
        repertoire, left = self.repertoire, float(self.slots)
        room = 1.0 - (repertoire.power_share if self._has_power else 0.0)
        for move in self.shown:
            room -= repertoire.share_of(as_listed(move))
        for option in self.options:
            if not option.is_shown:
                held = self._held(option, odds)
                room, left = room - held * repertoire.share_of(option.move), left - held
        return max(left, 0.0) / max(room, BANNED)

    def _list_strays(self) -> None:
        listed = [option.move for option in self.options]
        for move in self.repertoire.moves:
            if self.stray(move) < WORTH_LISTING:
                break
            if self.is_open(move) and move not in listed:
                self.options.append(Option(move, False))
        for option in self.options:
            option.stray = 0.0 if option.is_shown else self.stray(option.move)

    def _weights(self, is_banded: bool) -> list[float]:
        """Each Candidate's chance: given a Choice Band, or else whatever the item."""
        others = self.other_items(self._ruled_out)
        odds = [
            each.odds * (each.band if is_banded else each.band + each.own_item + others)
            for each in self.candidates
        ]
        whole = total(odds)
        return [each / whole for each in odds]

    def _rank_items(self, odds: list[float]) -> list[ItemShare]:
        if self.item is not Item.UNKNOWN:
            return []
        change = self.repertoire.item_change
        chances: dict[str, float] = {}
        for place, each in enumerate(self.candidates):
            own = odds[place] * each.own_item / (each.own_item + each.band + change)
            chances[each.known.item_name] = chances.get(each.known.item_name, 0.0) + own
        ranked = sorted([(-chance, name) for name, chance in chances.items() if chance > 0.0])
        return [self.repertoire.items_by_name[name] for _, name in ranked]

    def _likeliest_item(self, ruled_out: i64) -> Item:
        if self.item is not Item.UNKNOWN:
            return self.item
        for each in self._likely_items:
            if each.bit & ruled_out == 0:
                return each.item
        for each in self.items:
            if each.bit & ruled_out == 0 and each.item is not Item.CHOICE_BAND and each.name:
                return each.item
        return Item.NONE

    def _mean_stats(self, odds: list[float]) -> Stats:
        hp = attack = bulk = sp_attack = sp_bulk = speed = 0.0
        for place, candidate in enumerate(self.candidates):
            chance, own = odds[place], candidate.known.figures
            hp, speed = hp + chance * own.hp, speed + chance * own.speed
            attack, sp_attack = attack + chance * own.attack, sp_attack + chance * own.sp_attack
            bulk, sp_bulk = bulk + chance * own.bulk, sp_bulk + chance * own.sp_bulk
        whole = float(round(hp))
        return Stats(
            round(hp),
            round(attack),
            round(bulk / whole),
            round(sp_attack),
            round(sp_bulk / whole),
            round(speed),
        )

    def _ability(self, odds: list[float]) -> Ability:
        first, chance = self.candidates[0].ability, 0.0
        for place, candidate in enumerate(self.candidates):
            chance += odds[place] if candidate.ability is first else 0.0
        return first if chance >= 0.5 else self.candidates[-1].ability

    def _kit(self, odds: list[float]) -> Kit:
        kit = Kit()
        for move in self.shown:
            kit.add(move, 1.0)
        for option in self.options:
            chance = self.chance_of(option, odds, 1.0)
            if chance > NEGLIGIBLE:
                kit.add(option.move, chance)
        return kit


_PRIORS: Final[dict[object, Prior]] = {}


def prior_of(repertoire: Repertoire, foe: Seen, ruled_out: i64) -> Prior:
    """Of the items ruled out it heeds only the commonest two, and leaves the rest to a Belief."""
    ruled_out &= ~witness.ITEMS | (_COARSE_ITEMS if foe.item is Item.UNKNOWN else 0)
    moves: i64 = 0
    for move in _sorted(foe):
        moves = moves * 512 + move.index + 1
    key: object = (repertoire, moves, ruled_out, id(foe.item), id(_first_item(foe)))
    known = _PRIORS.get(key)
    return known or remember(_PRIORS, key, Prior(repertoire, foe, ruled_out), _MOST_REMEMBERED)


def odds_of_keeping(spare: list[Move], slots: i64, repertoire: Repertoire) -> list[float]:
    """Of each group of the moves, by its bits, that just those are left to fill the slots."""
    odds = []
    for group in range(1 << len(spare)):
        count, dropping = 0, 1.0
        for place, move in enumerate(spare):
            if group >> place & 1 == 1:
                count += 1
            else:
                dropping *= repertoire.change_of(move)
        odds.append(dropping if count == slots else 0.0)
    return odds


def _first_item(foe: Seen) -> Item:
    """The one that it is taken to have come with, or `NONE` if there is no telling."""
    if any(move in _TAKING for move in foe.moves):
        return Item.NONE
    return foe.lost_item if foe.item is Item.NONE else foe.item


def _sorted(foe: Seen) -> list[Move]:
    """The order in which they were shown does not matter."""
    moves: list[Move] = []
    for move in foe.moves:
        place: i64 = 0
        for earlier in moves:
            place += i64(earlier.index < move.index)
        moves.insert(place, move)
    return moves


def _option(options: dict[Move, Option], move: Move, is_shown: bool) -> Option:
    option = options.get(move)
    if option is None:
        option = options[move] = Option(move, is_shown)
    return option
