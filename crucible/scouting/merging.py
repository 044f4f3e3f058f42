"""Which of a player's games were played with the same Team.

Games are put together when one Team explains them better than two would: so a shared Tyranitar
says little, and a shared Armaldo a great deal. That is done twice. Games that agree in everything
make a Variant, and Variants that could be the same six, with some sets changed, make a Team.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from crucible.dex.items import Item
from crucible.dex.species import species_named
from crucible.dex.team import MOVE_SLOTS, TEAM_SIZE
from crucible.dex.view import sighted
from crucible.dex.witness import item_bit
from crucible.replays.inference import as_it_came, ruled_out_as_it_came
from crucible.replays.shown import ShownSet, ShownTeam
from crucible.sets.belief.belief import belief_about
from crucible.sets.belief.clues import no_clues
from crucible.sets.belief.repertoire import repertoire_of
from crucible.sets.library import FITTED

_RAREST = 0.005  # The share of Teams that any species is taken to be on.
_OTHER_LEAD = 0.3  # Games' worth of belief that a Team may lead with any of its members.
_SURE = math.log(50)  # Odds, against the next likeliest Team.
_ENOUGH_SHOWN = 3  # Pokémon. Fewer could as well be of a Team that no other game has.
# Odds, for Variants to be of one Team. Many Teams share a core, so it takes five common Pokémon.
_SAME_SIX = math.log(1000)
_MOST_PASSES = 5

_Group = frozenset[int]
_Score = Callable[[_Group], float]


@dataclass(frozen=True)
class Variant:
    """Games go by their places. `members` omit the `doubtful`, which may be of another Team."""

    games: list[int]
    doubtful: list[int]
    members: list[ShownSet]


def merge(games: Sequence[ShownTeam]) -> list[list[Variant]]:
    """Each Team, as its Variants."""
    variants = _variants(games)
    score = cache(partial(_log_likelihood_with_changes, variants, games))
    return [[variants[at] for at in sorted(team)] for team in _joined(len(variants), score)]


def filled_in(variant: Variant, team: Sequence[Variant]) -> list[ShownSet]:
    """Its members, with all that the Team's other Variants showed and it does not contradict."""
    members = dict[str, ShownSet]()
    for member in (member for each in (variant, *team) for member in each.members):
        known = members.setdefault(member.species, member)
        if known is not member:
            members[member.species] = _member([known, member]) or known
    return [*members.values()]


def _variants(games: Sequence[ShownTeam]) -> list[Variant]:
    score = cache(partial(_log_likelihood, games))
    groups = _reassigned(_joined(len(games), score), score)
    variants = []
    for group in groups:
        doubtful = {game for game in group if len(games[game].members) < _ENOUGH_SHOWN}
        doubtful |= {game for game in group if _fits_another(game, group, groups, score)}
        if doubtful == group:
            doubtful.remove(max(sorted(group), key=lambda game: len(games[game].members)))
        members = _members(games[game] for game in sorted(group - doubtful))
        variants.append(Variant(sorted(group), sorted(doubtful), members or []))
    return variants


def _joined(count: int, score: _Score) -> list[_Group]:
    """The two groups that gain most are joined, until none would gain."""
    groups = [frozenset([game]) for game in range(count)]
    gains = {pair: _gain(*pair, score) for pair in itertools.combinations(groups, 2)}
    while gains := {pair: gain for pair, gain in gains.items() if gain > 0}:
        first, second = best = max(gains, key=gains.__getitem__)
        groups = [group for group in groups if group not in best]
        gains = {pair: gain for pair, gain in gains.items() if {*pair}.isdisjoint(best)}
        gains |= {(group, first | second): _gain(group, first | second, score) for group in groups}
        groups.append(first | second)
    return groups


def _reassigned(groups: list[_Group], score: _Score) -> list[_Group]:
    """A game that was placed early may fit another Team better, now that more is known of each."""
    for _ in range(_MOST_PASSES):
        before = {*groups}
        for game in sorted(frozenset[int]().union(*groups)):
            alone = frozenset([game])
            groups = [*filter(None, (group - alone for group in groups))]
            home = max([frozenset[int](), *groups], key=partial(_gain, alone, score=score))
            groups = [*(group for group in groups if group != home), home | alone]
        if {*groups} == before:
            break
    return sorted(groups, key=min)


def _fits_another(game: int, home: _Group, groups: Sequence[_Group], score: _Score) -> bool:
    alone = frozenset([game])
    own = _gain(alone, home - alone, score)
    return any(_gain(alone, other, score) > own - _SURE for other in groups if other != home)


def _gain(first: _Group, second: _Group, score: _Score) -> float:
    return score(first | second) - score(first) - score(second)


def _log_likelihood(games: Sequence[ShownTeam], group: _Group) -> float:
    """That one Team, drawn from the field, was brought so often and showed all this."""
    own = [games[game] for game in sorted(group)]
    if not own:
        return 0.0
    if (members := _members(own)) is None:
        return -math.inf
    species = _log_odds_of_species([member.species for member in members])
    species += sum(math.log(_odds_of_set(member)) for member in members)
    each = _OTHER_LEAD / TEAM_SIZE
    counts = Counter(game.members[0].species for game in own).values()
    leads = sum(math.lgamma(each + count) - math.lgamma(each) for count in counts)
    leads -= math.lgamma(_OTHER_LEAD + len(own)) - math.lgamma(_OTHER_LEAD)
    return species + leads + math.lgamma(len(own))  # A Team that was used is used again.


def _log_likelihood_with_changes(
    variants: Sequence[Variant], games: Sequence[ShownTeam], group: _Group
) -> float:
    """That one Team had all those Variants' species. Their sets may differ, and so say nothing."""
    own = [variants[at] for at in sorted(group)]
    species = [*dict.fromkeys(member.species for each in own for member in each.members)]
    sizes = {games[each.games[0]].size for each in own}
    shows_little = len(own) > 1 and any(len(each.members) < _ENOUGH_SHOWN for each in own)
    if shows_little or len(sizes) > 1 or len(species) > max(sizes):
        return -math.inf
    return _log_odds_of_species(species) - (len(own) - 1) * _SAME_SIX


def _log_odds_of_species(species: Sequence[str]) -> float:
    return sum(
        math.log(_popularity(name) * (1 - place / TEAM_SIZE)) for place, name in enumerate(species)
    )


def _members(games: Iterable[ShownTeam]) -> list[ShownSet] | None:
    """All that the games show of one Team, or None if no one Team could have shown it."""
    sizes, by_species = set[int](), defaultdict[str, list[ShownSet]](list)
    for game in games:
        sizes.add(game.size)
        for member in game.members:
            by_species[member.species].append(member)
    if len(sizes) > 1 or len(by_species) > max(sizes):
        return None
    members = [*filter(None, map(_member, by_species.values()))]
    return members if len(members) == len(by_species) else None


def _member(shown: Sequence[ShownSet]) -> ShownSet | None:
    first = shown[0]
    if len(shown) == 1:
        return first
    whole = ShownSet(sighted(species_named(first.species), first.seen.level), 0, None)
    for each in shown:
        whole.moves |= each.moves
        whole.max_hp, whole.item = whole.max_hp or each.max_hp, whole.item or each.item
        whole.ability = whole.ability or each.ability
        whole.seen.ruled_out |= ruled_out_as_it_came(each)
        whole.history.led.extend(each.history.led)
        whole.history.trailed.extend(each.history.trailed)
    facts = (
        {each.seen.level for each in shown},
        {each.max_hp for each in shown if each.max_hp},
        {each.item.name for each in shown if each.item},
        {each.ability.name for each in shown if each.ability},
    )
    is_denied = whole.item and item_bit(Item(whole.item.name)) & whole.seen.ruled_out
    if any(len(each) > 1 for each in facts) or is_denied:
        return None
    return whole if len(whole.moves) <= MOVE_SLOTS and whole.hidden_powers else None


def _popularity(species: str) -> float:
    return max(FITTED.popularity.get(species, 0) / 10_000, _RAREST)


def _odds_of_set(member: ShownSet) -> float:
    seen = as_it_came(member)
    return belief_about(seen, [], no_clues(repertoire_of(FITTED, seen.species, seen.level))).whole
