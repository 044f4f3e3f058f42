"""Whole Teams that agree with what logs show of them. The Belief does the inferring."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high, median_low
from typing import TypeVar

from mypy_extensions import u64

from crucible.dex import witness
from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.species import species_named
from crucible.dex.team import PokemonSet
from crucible.dex.view import Seen, sighted
from crucible.engine.build import build_of
from crucible.engine.dice import Dice
from crucible.replays.shown import ShownSet, ShownTeam
from crucible.sets.belief.beliefs import belief_about
from crucible.sets.belief.clues import ANY, Clues, Range, Ranges, Reader, no_clues
from crucible.sets.belief.drawing import Imagined, about_unseen, draw, likeliest
from crucible.sets.belief.history import PokemonHistory
from crucible.sets.belief.repertoire import SLOTS, name_of, repertoire_of
from crucible.sets.belief.unseen import unseen_beside
from crucible.sets.library import FITTED, LEAD

Members = Sequence[PokemonSet]
_T = TypeVar("_T")


@dataclass(frozen=True)
class Inference:
    """A whole set, with the chance of each move and item that the Pokémon may well have."""

    member: PokemonSet
    chances: dict[str, float]
    speed: tuple[float, float]  # The range that it must lie in.


@dataclass(frozen=True)
class Completion:
    inferred: list[Inference]  # Of those that appeared, in that order.
    unseen: list[PokemonSet]

    @property
    def members(self) -> list[PokemonSet]:
        return [*(each.member for each in self.inferred), *self.unseen]


class PossibleSets:
    """What one of `team` may be. `games` has what it did in each, and the sets that it met."""

    def __init__(
        self,
        shown: ShownSet,
        team: Sequence[ShownSet],
        games: Sequence[tuple[PokemonHistory, Members]] = (),
    ) -> None:
        seen = as_it_came(shown)
        blank = no_clues(repertoire_of(FITTED, seen.species, seen.level))
        clues = _pooled(blank, [_read(blank, *game) for game in games])
        lead = [LEAD] if shown is team[0] else []
        self.belief = belief_about(seen, [*lead, *(each.species for each in team)], clues)
        self._hp = Range(shown.max_hp, shown.max_hp) if shown.max_hp else ANY

    def likeliest(self) -> Inference:
        return self._inference(likeliest(self.belief))

    def drawn(self, draws: random.Random) -> Inference:
        return self._inference(draw(self.belief, draws.random(), _dice(draws)))

    def _inference(self, imagined: Imagined) -> Inference:
        belief = self.belief
        moves = [*(move for move, _ in belief.moves()), *imagined.moves]
        chances = {name_of(move): belief.chance_of_move(move) for move in moves}
        chances |= {
            item.value: belief.chance_of(item) for item in (Item.CHOICE_BAND, imagined.item)
        }
        return Inference(imagined.member(self._hp), chances, (belief.slowest, belief.fastest))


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
    seen.moves, seen.ruled_out = tuple(shown.moves)[:SLOTS], ruled_out_as_it_came(shown)
    seen.item = Item(shown.item.name) if shown.item else Item.UNKNOWN
    seen.ability = Ability(shown.ability.name) if shown.ability else Ability.UNKNOWN
    return seen


def ruled_out_as_it_came(shown: ShownSet) -> int:
    """What it did once its item had changed says nothing of the one that it came with."""
    seen = shown.seen
    return seen.ruled_out if seen.item is Item.UNKNOWN else seen.ruled_out & ~witness.ITEMS


def usual_members(team: ShownTeam) -> list[PokemonSet]:
    """The sets that best fit what was shown, damage and the order of moves aside."""
    return [PossibleSets(each, team.members).likeliest().member for each in team.members]


def unseen_members(
    seen: Sequence[ShownSet], size: int, draws: random.Random | None = None
) -> list[PokemonSet]:
    """The likeliest, or else some that are drawn by their odds."""
    species, unseen = [each.seen.species for each in seen], []
    while len(species) < size:
        partners = unseen_beside(species)
        added = _choose(partners.species, partners.odds, draws)
        belief = about_unseen(added, 100, tuple(species))
        imagined = draw(belief, draws.random(), _dice(draws)) if draws else likeliest(belief)
        species.append(added)
        unseen.append(imagined.member())
    return unseen


def _complete(team: ShownTeam, foes: Members) -> Completion:
    return Completion(_infer(team, foes), unseen_members(team.members, team.size))


def _infer(team: ShownTeam, foes: Members) -> list[Inference]:
    members = team.members
    return [PossibleSets(each, members, [(each.history, foes)]).likeliest() for each in members]


def _choose(options: Sequence[_T], odds: list[float], draws: random.Random | None) -> _T:
    return draws.choices(options, odds)[0] if draws else options[odds.index(max(odds))]


def _dice(draws: random.Random) -> Dice:
    return Dice(u64(draws.getrandbits(62)))


def _read(clues: Clues, history: PokemonHistory, foes: Members) -> Clues:
    reader = Reader([*map(as_own, foes)])
    for clue in history.clues:
        clues = reader.read(clues, clue)
    return clues


def _pooled(blank: Clues, games: Sequence[Clues]) -> Clues:
    """Each game's clues rest on guesses at the foe's sets, so the middle one is believed."""

    def middle(unread: Range, *ranges: Range) -> Range:
        low = median_low([each.low for each in ranges if each.low != unread.low] or [unread.low])
        highs = [each.high for each in ranges if each.high != unread.high]
        return Range(*sorted((low, median_high(highs or [unread.high]))))

    def pooled(*each: Ranges) -> Ranges:
        stats = [(one.attack, one.sp_attack, one.bulk, one.sp_bulk, one.speed) for one in each]
        attack, sp_attack, bulk, sp_bulk, speed = map(middle, *stats)
        powers = [*map(middle, *(one.powers for one in each))]
        return Ranges(attack, sp_attack, bulk, sp_bulk, speed, powers)

    first = pooled(blank.first, *(each.first for each in games))
    return Clues(blank.limits, first, pooled(blank.second, *(each.second for each in games)))
