"""A Belief for each foe, kept up with a View.

After `update` they depend on the View alone. All that is remembered is there to save work, as when
`search` winds one View back and forth between imagined lines.
"""

from typing import Final

from mypy_extensions import i64

from crucible.dex import witness
from crucible.dex.abilities import Ability
from crucible.dex.chronicle import count_shared
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.view import Seen, View
from crucible.sets.belief.belief import Belief
from crucible.sets.belief.clues import Clues, Reader, no_clues
from crucible.sets.belief.history import Clue, History, PokemonHistory
from crucible.sets.belief.prior import prior_of
from crucible.sets.belief.repertoire import Repertoire, repertoire_of
from crucible.sets.belief.unseen import unseen_beside
from crucible.sets.library import FITTED, LEAD, Library

_MOST_KEPT: Final = 24  # Earlier Beliefs about one foe.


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
