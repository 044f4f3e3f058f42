"""Teams that Showdown refuses, and so does not complete, but that Gen 3 could still field."""

from dataclasses import replace

from crucible.dex.facts import to_id
from crucible.dex.moves import HIDDEN_POWER
from crucible.dex.team import PokemonSet, Team
from crucible.engine.build import builds_of
from crucible.verification.generated import family


def fielded(team: Team) -> Team | None:
    """The Team in a form that both simulators read alike, or None if it is nonsense."""
    members = team.members
    distinct = 1 <= len({*map(family, members)}) == len(members) <= 6
    if not (distinct and all(map(_is_sound, members))):
        return None
    try:
        builds_of(team)
    except KeyError:  # A name that Gen 3 does not have.
        return None
    return replace(team, members=tuple(map(_typed_by_ivs, members)))


def _is_sound(member: PokemonSet) -> bool:
    moves = {*map(to_id, _typed_by_ivs(member).moves)}
    return (
        1 <= len(moves) == len(member.moves) <= 4
        and 1 <= member.level <= 100
        and member.ability != ""
        and all(0 <= value <= 255 for value in (*member.evs, member.happiness))
        and all(0 <= value <= 31 for value in member.ivs)
    )


def _typed_by_ivs(member: PokemonSet) -> PokemonSet:
    """Showdown's simulator would believe a Hidden Power type that the IVs do not give."""
    moves = (
        HIDDEN_POWER.name if to_id(name).startswith(HIDDEN_POWER.id) else name
        for name in member.moves
    )
    return replace(member, moves=tuple(moves), hidden_power="")
