"""The set that a user means: a paste, a member of a Team or a file, or a few words."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from crucible.calculator.encounter import Fighter
from crucible.dex.team import TEAM_SIZE, PokemonSet, Team
from crucible.errors import InputError, UsageError
from crucible.questions.shorthand import read_shorthand
from crucible.remedies import Remedy
from crucible.teams import TeamSource, read, spelling
from crucible.teams.packed import is_packed
from crucible.teams.playable import move_spelt, playable_set, species_spelt
from crucible.teams.reader import shortness
from crucible.teams.sources import exists, is_link
from crucible.util.notes import note
from crucible.util.text import listed, printable, quoted

_MOST_LISTED = 12


@dataclass(frozen=True)
class NamedSet:
    member: PokemonSet
    origin: str  # To tell the user which set was taken.
    boosts: Mapping[str, int] = field(default_factory=dict)
    teammates: tuple[PokemonSet, ...] = ()


SetSource: TypeAlias = (
    str | os.PathLike[str] | Team | PokemonSet | NamedSet | tuple[TeamSource, str]
)
"""Words, a paste or file of one set, "team.txt:Swampert", or a Team with a member's name."""


def named_set(
    source: SetSource, *, is_attacker: bool, moves: Sequence[str] = (), by_speed: bool = False
) -> NamedSet:
    """Any `moves` replace its own. Every name is one of Gen 3's, but legality is not checked.

    With `by_speed`, words stand for the fastest common set that fits them, and not the commonest.
    """
    moves = [move_spelt(move) for move in moves]
    found = _find(source, is_attacker, moves, by_speed)
    member = replace(found.member, moves=tuple(moves)) if moves else found.member
    return replace(found, member=playable_set(member), teammates=tuple(map(_bare, found.teammates)))


def file_named(text: str) -> str:
    """The file, if any, that a set would be read from."""
    return text if exists(text) else text.rpartition(":")[0]


def fighter_of(named: NamedSet) -> Fighter:
    gang = (named.member,) * (TEAM_SIZE - 1) if _lacks_a_gang(named) else named.teammates
    return Fighter(named.member, boosts=named.boosts, teammates=gang)


def _lacks_a_gang(named: NamedSet) -> bool:
    return "Beat Up" in named.member.moves and not named.teammates


def assumptions(named: NamedSet) -> Iterator[str]:
    if _lacks_a_gang(named):
        species = named.member.species
        yield (
            f"Beat Up is taken to have five teammates with {species}'s base Attack. "
            + Remedy.NAME_ITS_TEAM.given(species)
        )


def _find(source: SetSource, is_attacker: bool, moves: Sequence[str], by_speed: bool) -> NamedSet:
    match source:
        case NamedSet():
            return source
        case PokemonSet():
            return NamedSet(source, "as given")
        case (team, str(name)):
            return _member_of(team, name, "the Team")
        case Team():
            return _member_of(source, "", "the Team")
        case str() if len(source.strip().splitlines()) > 1 or is_packed(source.strip()):
            return _member_of(source, "", "the paste")
        case str() | os.PathLike():
            return _from_a_line(os.fsdecode(source).strip(), is_attacker, moves, by_speed)
    raise UsageError(
        'A set is a species, a paste, "team.txt:Swampert", or a Team and a name in a tuple, '
        f"not {type(source).__name__}."
    )


def _from_a_line(text: str, is_attacker: bool, moves: Sequence[str], by_speed: bool) -> NamedSet:
    is_species = spelling.key(text) in spelling.SPECIES and not text.startswith((".", "/"))
    place, colon, name = text.rpartition(":")
    is_whole_link = is_link(text) and not is_link(place)
    if not is_species and (exists(text) or is_whole_link or text.lower().endswith(".txt")):
        return _member_of(text, "", printable(text))
    if colon and place:
        return _member_of(place, name, printable(place))
    member, boosts, origin = read_shorthand(text, is_attacker, moves, by_speed=by_speed)
    return NamedSet(member, origin, boosts)


def _member_of(source: TeamSource, name: str, where: str) -> NamedSet:
    """`name` is a species or a nickname, after "TEAM/" if several Teams have it."""
    where = "the link" if is_link(where) else where  # A private Team's link holds its password.
    reading = read(source)
    note(*(each for each in reading.notes if each not in map(shortness, reading.teams)))
    title, _, wanted = name.rpartition("/")
    teams = [each for each in reading.teams if not title or _is_called(title, each.name)]
    members = [(team, member) for team in teams for member in team.members]
    found = [(team, each) for team, each in members if not name or _is_called(wanted, each.species)]
    found = found or [(team, each) for team, each in members if _is_called(wanted, each.nickname)]
    if reading.refusals and not (found and title):
        if not found:
            raise InputError("\n".join(map(str, reading.refusals[:_MOST_LISTED])))
        note(*(f"Left out {each}" for each in reading.refusals[:_MOST_LISTED]))
    if len({member for _, member in found}) == 1:
        team, member = found[0]
        teammates = tuple(each for each in team.members if each is not member)
        return NamedSet(member, f"from {where}", teammates=teammates)

    if found and name:
        choices = [f"{team.name}/{member.species}" for team, member in found]
        raise InputError(f"Several sets in {where} are {quoted(name)}. Name one: {_few(choices)}.")
    if not teams:
        names = _few([each.name for each in reading.teams])
        raise InputError(f"No Team in {where} is called {quoted(title)}. It has {names}.")
    species = [member.species for _, member in members]
    if name:
        raise InputError(f"There is no {quoted(wanted)} in {where}. It has {_few(species)}.")
    raise InputError(
        f"There are {len(found)} sets in {where}. Name one, as in team.txt:{species[0]}, or in "
        f'Python (team, "{species[0]}").'
    )


def _is_called(typed: str, name: str) -> bool:
    key = spelling.key(typed)
    return key == spelling.key(name) if key else bool(name) and typed.strip() == name


def _few(names: list[str]) -> str:
    names = [*dict.fromkeys(names)]
    return listed([*names[:_MOST_LISTED], "more"] if len(names) > _MOST_LISTED else names)


def _bare(member: PokemonSet) -> PokemonSet:
    """A teammate lends Beat Up only its species."""
    return PokemonSet(species=species_spelt(member.species), moves=())
