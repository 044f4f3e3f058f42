"""A Belief: what one foe may be, with odds."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.view import Seen
from crucible.sets.belief.clues import BAND, BOOSTER, Clues, Range, Ranges
from crucible.sets.belief.prior import WORTH_LISTING, Candidate, Prior
from crucible.sets.belief.repertoire import as_listed

# Real spreads differ from the library's. So a set that misses a clue is bent to fit it, and
# becomes less likely the further it has to bend.
_USUAL_BEND: Final = 0.09  # A set that must bend so far is a quarter as likely.
_SPEED_BEND: Final = 0.04  # Players choose Speed to the point, so to miss at all counts for this.
_USUAL_ERROR: Final = 0.03  # The same, of what is still missing at the species' limit.
_FLUKE: Final = 0.0003  # The chance that a clue misleads.


@mypyc_attr(acyclic=True)
class Belief:
    """It never changes.

    `attack`, `sp_attack`, `defense`, `sp_defense` and `speed` are its mean stats, as factors of
    those of `profile`. `attack` allows for the chance of a Choice Band, and a defence for HP.
    """

    def __init__(
        self, foe: Seen, ruled_out: i64, prior: Prior, pulls: list[float], clues: Clues
    ) -> None:
        """`pulls` says how much likelier each library set is, beside the partners seen."""
        self.ruled_out: Final = ruled_out
        self.prior: Final = prior
        self.pulls: Final = pulls
        self.clues: Final = clues
        self._ability: Final = foe.ability
        self._others: Final = prior.other_items(ruled_out)

        least, most = prior.repertoire.least, prior.repertoire.most
        self._odds: list[float] | None = None
        whole = band = attack = sp_attack = bulk = sp_bulk = speed = 0.0
        slowest, fastest = most.speed, least.speed
        for each in prior.candidates:
            own, ranges = each.known.figures, clues.given(each.ability)
            low, high = attack_range(each, ranges, False)
            sp_low, sp_high = attack_range(each, ranges, True)
            _, plain, banded = self._weigh(each)
            weight = plain + banded
            whole, band = whole + weight, band + banded
            attack += plain * _bent(own.attack, low, high, least.attack, most.attack * BOOSTER)
            attack += banded * _bent(
                own.attack * BAND, low, high, least.attack * BAND, most.attack * BAND
            )
            sp_attack += weight * _bent(
                own.sp_attack, sp_low, sp_high, least.sp_attack, most.sp_attack * BOOSTER
            )
            bulk += weight * _within(own.bulk, ranges.bulk)
            sp_bulk += weight * _within(own.sp_bulk, ranges.sp_bulk)
            speed += weight * bent_speed(own.speed, ranges.speed)
            slowest, fastest = min(slowest, ranges.speed.low), max(fastest, ranges.speed.high)

        self.whole: Final = whole
        self._band: Final = band / whole
        self.profile: Final = prior.profile(foe, ruled_out, self._band > 0.5)
        model = self.profile.pokemon
        hp = whole * float(model.max_hp)
        held = BAND if model.item is Item.CHOICE_BAND else 1.0
        self.attack: Final = attack / (whole * float(model.attack) * held)
        self.sp_attack: Final = sp_attack / (whole * float(model.sp_attack))
        self.defense: Final = bulk / (hp * float(model.defense))
        self.sp_defense: Final = sp_bulk / (hp * float(model.sp_defense))
        self.speed: Final = speed / (whole * float(model.speed))
        self.slowest: Final = slowest  # The range of its Speed stat.
        self.fastest: Final = fastest

    @property
    def odds(self) -> list[float]:
        """Of the Prior's Candidates. `net` never asks, and to keep them would slow it."""
        if self._odds is None:
            weights = [self._weigh(each) for each in self.prior.candidates]
            self._odds = [plain + banded for _, plain, banded in weights]
        return self._odds

    def is_from(
        self, foe: Seen, ruled_out: i64, prior: Prior, pulls: list[float], clues: Clues
    ) -> bool:
        """Whether these would make the same Belief again."""
        if self.clues is not clues or self.prior is not prior or self.pulls is not pulls:
            return False
        model = self.profile.pokemon
        is_same_type = model.type1 is foe.type1 and model.type2 is foe.type2
        return is_same_type and self.ruled_out == ruled_out and self._ability is foe.ability

    def moves(self) -> list[tuple[Move, float]]:
        """Each with its chance, but for those that are negligible."""
        prior = self.prior
        moves = [(move, 1.0) for move in prior.shown]
        for option in prior.options:
            chance = prior.chance_of(option, self.odds, self.whole)
            if chance >= WORTH_LISTING:
                moves.append((option.move, chance))
        return moves

    def chance_of_move(self, move: Move) -> float:
        """However small. Return stands for Frustration too, and a Hidden Power for its type."""
        prior, move = self.prior, as_listed(move)
        if any(as_listed(shown) is move for shown in prior.shown):
            return 1.0
        for option in prior.options:
            if option.move is move:
                return prior.chance_of(option, self.odds, self.whole)
        return prior.stray(move) if prior.is_open(move) else 0.0

    def chance_of(self, item: Item) -> float:
        prior = self.prior
        if prior.item is not Item.UNKNOWN:
            return float(item is prior.item)
        if item is Item.CHOICE_BAND:
            return self._band
        chance, stray = 0.0, prior.stray_item(item, self.ruled_out)
        if stray == 0.0:
            return 0.0
        for each in prior.candidates:
            own = each.own_item if each.known.item is item else 0.0
            chance += self._weigh(each)[0] * (own + stray)
        return chance / self.whole

    def odds_with(self, place: i64, item: Item) -> float:
        """The part of a Candidate's odds in which it holds that item."""
        prior, each = self.prior, self.prior.candidates[place]
        unit, plain, banded = self._weigh(each)
        if prior.item is not Item.UNKNOWN:
            return plain + banded if item is prior.item else 0.0
        if item is Item.CHOICE_BAND:
            return banded
        own = self._own_item(each) if each.known.item is item else 0.0
        return unit * (own + prior.stray_item(item, self.ruled_out))

    def _weigh(self, each: Candidate) -> tuple[float, float, float]:
        """Its odds for each unit of an ordinary item's, with any such item, and with a Band."""
        least, most = self.prior.repertoire.least, self.prior.repertoire.most
        own, ranges = each.known.figures, self.clues.given(each.ability)
        low, high = attack_range(each, ranges, False)
        sp_low, sp_high = attack_range(each, ranges, True)
        fit = each.odds * self.pulls[each.known.index] * _speed_fit(own.speed, ranges.speed)
        fit *= _fit(own.bulk, ranges.bulk.low, ranges.bulk.high, least.bulk, most.bulk)
        fit *= _fit(
            own.sp_bulk, ranges.sp_bulk.low, ranges.sp_bulk.high, least.sp_bulk, most.sp_bulk
        )
        fit *= _fit(own.sp_attack, sp_low, sp_high, least.sp_attack, most.sp_attack * BOOSTER)
        unit = fit * _fit(own.attack, low, high, least.attack, most.attack * BOOSTER)
        banded = fit * each.band
        if banded > 0.0:
            banded *= _fit(own.attack, low / BAND, high / BAND, least.attack, most.attack)
        return unit, unit * (self._own_item(each) + self._others), banded

    def _own_item(self, candidate: Candidate) -> float:
        is_out = candidate.known.item_bit & self.ruled_out != 0
        return 0.0 if is_out else candidate.own_item


def attack_range(candidate: Candidate, ranges: Ranges, is_special: bool) -> tuple[float, float]:
    """The ends cross if its Hidden Power did not do what its other attacks imply."""
    own, power = ranges.sp_attack if is_special else ranges.attack, candidate.power
    if power is None or power.special != is_special:
        return own.low, own.high
    implied = ranges.powers[power.type.index]
    return max(own.low, implied.low), min(own.high, implied.high)


def bent_speed(speed: float, allowed: Range) -> float:
    """One that has to bend is far likelier to be past the mark than to tie with it."""
    if speed < allowed.low:
        return min(allowed.low + 1.0, allowed.high)
    return max(allowed.high - 1.0, allowed.low) if speed > allowed.high else speed


def _fit(stat: float, low: float, high: float, least: float, most: float) -> float:
    if low <= stat <= high:
        return 1.0
    bend = low / stat if stat < low else stat / high
    error = max(max(low / min(most, high), least / high), 1.0)
    return max(_decay((bend - 1.0) / _USUAL_BEND) * _decay((error - 1.0) / _USUAL_ERROR), _FLUKE)


def _speed_fit(speed: float, allowed: Range) -> float:
    if allowed.low <= speed <= allowed.high:
        return 1.0
    bend = max(allowed.low / speed, speed / allowed.high) - 1.0
    return max(_decay((bend + _SPEED_BEND) / _USUAL_BEND), _FLUKE)


def _decay(distance: float) -> float:
    once = 1.0 / (1.0 + distance * distance)
    return once * once


def _bent(stat: float, low: float, high: float, least: float, most: float) -> float:
    return min(max(min(max(stat, low), high), least), most)


def _within(stat: float, allowed: Range) -> float:
    return min(max(stat, allowed.low), allowed.high)
