"""A Belief: what one foe may be, with odds. `Beliefs` keeps one for each foe up with a View.

After `Beliefs.update` they depend on the View alone. All that is remembered is there to save work,
as when `search` winds one View back and forth between rollouts.
"""

from functools import cache
from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.dex import witness
from crucible.dex.abilities import Ability
from crucible.dex.chronicle import count_shared
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.species import Species, species_named
from crucible.dex.view import Seen, View
from crucible.sets.alternatives import partner_odds
from crucible.sets.belief.clues import BAND, BOOSTER, Clues, Range, Ranges, Reader, no_clues
from crucible.sets.belief.history import Clue, History, PokemonHistory
from crucible.sets.belief.prior import WORTH_LISTING, Candidate, Prior, prior_of
from crucible.sets.belief.repertoire import Repertoire, as_listed, repertoire_of
from crucible.sets.library import FITTED, LEAD, Library
from crucible.sets.memo import remember

# Real spreads differ from the library's. So a set that misses a clue is bent to fit it, and
# becomes less likely the further it has to bend.
_USUAL_BEND: Final = 0.09  # A set that must bend so far is a quarter as likely.
_SPEED_BEND: Final = 0.04  # Players choose Speed to the point, so to miss at all counts for this.
_USUAL_ERROR: Final = 0.03  # The same, of what is still missing at the species' limit.
_FLUKE: Final = 0.0003  # The chance that a clue misleads.

_MOST_KEPT: Final = 24  # Earlier Beliefs about one foe.
_POPULAR: Final = 48  # Species. An unseen foe is taken to be one of the most popular.
_MOST_REMEMBERED: Final = 10_000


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


class Unseen:
    """What a foe that has not appeared may be, going by the partners of those that have."""

    def __init__(self, seen: tuple[Species, ...]) -> None:
        odds = partner_odds([each.name for each in seen], among=_POPULAR)
        self.species: Final = popular_species()
        self.odds: Final[list[float]] = [odds.get(each.name, 0.0) for each in self.species]


_UNSEEN: Final[dict[tuple[Species, ...], Unseen]] = {}


def unseen_beside(seen: list[Species]) -> Unseen:
    key = tuple(sorted(seen, key=lambda species: species.name))
    return _UNSEEN.get(key) or remember(_UNSEEN, key, Unseen(key), _MOST_REMEMBERED)


@cache
def popular_species() -> list[Species]:
    return [species_named(name) for name in [*FITTED.popularity][:_POPULAR]]


class Beliefs:
    def __init__(
        self, view: View, history: History, library: Library = FITTED, looks_back: bool = True
    ) -> None:
        """Unless it `looks_back`, a foe's partners are only those seen before it. That halves the
        work, since a new foe then changes no other's Belief.
        """
        self._looks_back: Final = looks_back
        self.unseen = unseen_beside([])
        self._view: Final = view
        self._history: Final = history
        self._library: Final = library
        self._reader: Final = Reader(view.me.team)
        self._seen: Final[list[Seen]] = []
        self._foes: Final[list[_Foe]] = []
        self._items: Final[list[Item]] = []  # Ours, as the clues were read with them.
        self._abilities: Final[list[Ability]] = []

    def update(self) -> None:
        """Call it once the History has followed the View's Chronicle."""
        team = self._view.foe.team
        if len(team) != len(self._seen) or count_shared(self._seen, team) != len(team):
            self._meet(team)
        is_misread = self._have_ours_changed()
        for foe in self._foes:
            foe.update(is_misread)

    def of(self, place: i64) -> Belief:
        return self._foes[place].belief

    def _meet(self, team: list[Seen]) -> None:
        view, known = self._view, count_shared(self._seen, team)
        while len(self._seen) > known:
            self._seen.pop()
            self._foes.pop()
        if self._looks_back:
            for foe in self._foes:
                foe.meet(team, known)
        for place in range(known, len(team)):
            seen = team[place]
            repertoire = repertoire_of(self._library, seen.species, seen.level)
            history = self._history.sides[1 - view.side].of(seen.species)
            self._seen.append(seen)
            partners = team if self._looks_back else team[: place + 1]
            self._foes.append(_Foe(partners, place, repertoire, history, self._reader))
        self.unseen = unseen_beside([seen.species for seen in team if len(team) < view.foe.size])

    def _have_ours_changed(self) -> bool:
        """In a way that changes what their damage and Speed are taken to have been."""
        has_changed = False
        for place, seen in enumerate(self._view.me.team):
            if place == len(self._items):
                self._items.append(seen.item)
                self._abilities.append(seen.ability)
            item = self._items[place]
            if seen.item is not item:
                has_changed |= not (_is_inert(item) and _is_inert(seen.item))
                self._items[place] = seen.item
            if seen.ability is not self._abilities[place]:
                has_changed, self._abilities[place] = True, seen.ability
        return has_changed


class _Foe:
    def __init__(
        self,
        team: list[Seen],
        place: i64,
        repertoire: Repertoire,
        history: PokemonHistory,
        reader: Reader,
    ) -> None:
        seen = team[place]
        self._seen: Final = seen
        self._repertoire: Final = repertoire
        self._history: Final = history
        self._reader: Final = reader
        self._read: Final[list[Clue]] = []
        self._clues: Final[list[Clues]] = [no_clues(repertoire)]  # After none of those, one, two…
        self._pulls: Final = [_first_pulls(repertoire, place == 0)]  # Beside none, one, two…
        self.meet(team, 0)
        self._moves: tuple[Move, ...] = seen.moves
        self._lost_item = seen.lost_item
        ruled_out = _ruled_out(seen)
        prior = prior_of(repertoire, seen, ruled_out)
        self.belief = Belief(seen, ruled_out, prior, self._pulls[-1], self._clues[0])
        self._kept: Final = [self.belief]

    def meet(self, team: list[Seen], known: i64) -> None:
        """The first `known` of its Team are as they were."""
        while len(self._pulls) > known + 1:
            self._pulls.pop()
        for place in range(known, len(team)):
            self._pulls.append(_beside(self._repertoire, self._pulls[-1], team[place].species.name))

    def update(self, is_misread: bool) -> None:
        seen, belief = self._seen, self.belief
        clues, pulls, ruled_out = self._follow(is_misread), self._pulls[-1], _ruled_out(seen)
        prior = belief.prior
        has_news = seen.moves is not self._moves or seen.lost_item is not self._lost_item
        if has_news or seen.item is not prior.item or ruled_out != belief.ruled_out:
            self._moves, self._lost_item = seen.moves, seen.lost_item
            prior = prior_of(self._repertoire, seen, ruled_out)
        if belief.is_from(seen, ruled_out, prior, pulls, clues):
            return
        for belief in self._kept:
            if belief.is_from(seen, ruled_out, prior, pulls, clues):
                self.belief = belief
                return
        if len(self._kept) == _MOST_KEPT:
            del self._kept[0]
        self.belief = Belief(seen, ruled_out, prior, pulls, clues)
        self._kept.append(self.belief)

    def _follow(self, is_misread: bool) -> Clues:
        read, clues, all_clues = self._read, self._clues, self._history.clues
        shared = 0 if is_misread else count_shared(read, all_clues)
        while len(read) > shared:
            read.pop()
            clues.pop()
        for index in range(shared, len(all_clues)):
            read.append(all_clues[index])
            clues.append(self._reader.read(clues[-1], all_clues[index]))
        return clues[-1]


def belief_about(foe: Seen, partners: list[str], clues: Clues) -> Belief:
    """One alone, with no View. `partners` are names of species, and `LEAD` first if it led."""
    repertoire, ruled_out = clues.limits.repertoire, _ruled_out(foe)
    pulls = repertoire.even
    for partner in partners:
        pulls = _beside(repertoire, pulls, partner)
    return Belief(foe, ruled_out, prior_of(repertoire, foe, ruled_out), pulls, clues)


def _ruled_out(foe: Seen) -> i64:
    bits = foe.ruled_out
    if foe.ability is not Ability.UNKNOWN and bits & witness.ABILITIES == 0:
        bits |= witness.other_ability_bit(foe.species, foe.ability)
    if foe.item is not Item.UNKNOWN:
        return bits & ~witness.ITEMS
    # A Witness waits for the next turn, but a Lum Berry is eaten at once.
    return bits if foe.status is Status.NONE else bits | witness.LUM_BERRY


def _first_pulls(repertoire: Repertoire, is_lead: bool) -> list[float]:
    return _beside(repertoire, repertoire.even, LEAD) if is_lead else repertoire.even


def _beside(repertoire: Repertoire, pulls: list[float], partner: str) -> list[float]:
    """The same list, if that partner tells nothing."""
    more = repertoire.pulls.get(partner)
    if more is None:
        return pulls
    return more if pulls is repertoire.even else [pull * more[at] for at, pull in enumerate(pulls)]


def _is_inert(item: Item) -> bool:
    """True only if it changes neither damage nor Speed."""
    return item in (Item.NONE, Item.LEFTOVERS, Item.LUM_BERRY, Item.SALAC_BERRY, Item.LIECHI_BERRY)
