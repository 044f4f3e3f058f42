"""Legal Teams that agree with all that a scouted one has shown."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from crucible import defaults
from crucible.dex.facts import to_id
from crucible.dex.species import species_named
from crucible.dex.team import MOVE_SLOTS, PokemonSet, Team
from crucible.replays.inference import Inference, Members, PossibleSets, unseen_members
from crucible.replays.shown import ShownSet, ShownTeam
from crucible.sets.belief.history import PokemonHistory
from crucible.sets.edits import with_fitting_ivs, with_lead
from crucible.showdown.server import Server

_MOST_SPARE_MOVES = 8
_LAST_RESORTS = ("Toxic", "Protect", "Return", "Rest", "Transform", "Hidden Power", "Tackle")


@dataclass(frozen=True)
class Completed:
    """The likeliest Team is the first of `teams`, and `inferred` is of those that were seen."""

    teams: list[Team]
    inferred: dict[str, Inference]


def complete(
    members: Sequence[ShownSet],
    games: Sequence[tuple[ShownTeam, Members]],
    count: int,
    draws: random.Random,
    server: Server,
) -> Completed:
    """`games` has what each showed of the Team, and the sets that it was played against."""
    possible = [PossibleSets(each, members, [*_histories(each.species, games)]) for each in members]
    leads = [shown.members[0].species for shown, _ in games]
    size, likeliest = games[0][0].size, [each.likeliest() for each in possible]
    best = _legal(likeliest, unseen_members(members, size), server)
    teams = [_led_by(best, Counter(leads).most_common(1)[0][0])]
    for _ in range(count - 1):
        drawn = [each.drawn(draws) for each in possible]
        team = _legal(drawn, unseen_members(members, size, draws), server)
        teams.append(_led_by(team, draws.choice(leads)))
    mended = {member.species: member for member in best.members}
    inferred = {
        each.member.species: replace(each, member=mended[each.member.species])
        for each in likeliest
        if each.member.species in mended
    }
    return Completed([team for team in teams if team.members], inferred)


def left_out(members: Sequence[ShownSet], team: Team) -> Iterator[str]:
    """What was seen, and is not on the Team, as when the rules have changed since the game."""
    sets = {member.species: member for member in team.members}
    for shown in members:
        if (member := sets.get(shown.species)) is None:
            yield shown.species
            continue
        has = [*map(to_id, (member.item, member.ability, *member.moves))]
        for name in (each.name for each in (shown.item, shown.ability, *shown.moves) if each):
            if not any(each.startswith(to_id(name)) for each in has):
                yield f"{shown.species}'s {name}"


def _histories(
    species: str, games: Sequence[tuple[ShownTeam, Members]]
) -> Iterator[tuple[PokemonHistory, Members]]:
    for shown, foes in games:
        yield from ((each.history, foes) for each in shown.members if each.species == species)


def _led_by(team: Team, species: str) -> Team:
    places = (place for place, member in enumerate(team.members) if member.species == species)
    return with_lead(team, next(places, 0)) if team.members else team


def _legal(seen: Sequence[Inference], unseen: Members, server: Server) -> Team:
    """If Showdown refuses the Team, it is built again a member at a time."""
    wanted = [*(each.member for each in seen), *unseen]
    if whole := _ruled(wanted, server):
        return whole
    members: list[PokemonSet] = []
    for first, inference in itertools.zip_longest(wanted, seen):
        if _ruled([*members, first], server):
            members.append(first)
        elif inference:  # An event's move may need the usual nature.
            spare = [name for name, _ in Counter(inference.chances).most_common(_MOST_SPARE_MOVES)]
            members += _mended(inference.member, spare, members, server)
        else:
            members += _mended(first, [], members, server)
    return _ruled(members, server) or Team(name="", members=())


def _mended(
    member: PokemonSet, spare: Sequence[str], team: Members, server: Server
) -> list[PokemonSet]:
    """With as many of its moves as are allowed, those that were seen first. Or else nothing."""
    abilities = [member.ability, *(each.value for each in species_named(member.species).abilities)]
    for ability, item in itertools.product(dict.fromkeys(abilities), (member.item, "Leftovers")):
        best = replace(member, ability=ability, item=item, moves=())
        for move in dict.fromkeys((*member.moves, *spare, *_LAST_RESORTS)):
            longer = with_fitting_ivs(replace(best, moves=(*best.moves, move)))
            if len(best.moves) < MOVE_SLOTS and _ruled([*team, longer], server):
                best = longer
        if best.moves:
            return [best]
    return []


def _ruled(members: Members, server: Server) -> Team | None:
    """As Showdown completes it, if it is legal."""
    if not members:
        return None
    [ruling] = server.validate([Team(name="", members=tuple(members))], defaults.FORMAT)
    return None if ruling.problems else ruling.team
